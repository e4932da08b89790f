package figures

import (
	"strings"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// fit wraps a label, and makes its style smaller if that saves a line.
func fit(style *text.Style, label string, width vg.Length) string {
	smaller := *style
	smaller.Font.Size = leastSize
	if strings.Count(wrap(smaller, label, width), "\n") < strings.Count(wrap(*style, label, width), "\n") {
		*style = smaller
	}
	return wrap(*style, label, width)
}

// wrap breaks a label between words, and inside a word only if that is wider than a line. A very long label ends in an ellipsis.
func wrap(style text.Style, label string, width vg.Length) string {
	const mostLines = 4
	var lines []string
	rest := []rune(strings.Join(strings.Fields(label), " "))
	for len(rest) > 0 {
		end, space := 0, 0
		for used := vg.Length(0); end < len(rest); end++ {
			if rest[end] == ' ' {
				space = end
			}
			used += style.Width(string(rest[end]))
			if used > width && end > 0 {
				break
			}
		}
		if end < len(rest) && len(lines) == mostLines-1 {
			return strings.Join(append(lines, string(rest[:max(0, end-3)])+"…"), "\n")
		}
		if end < len(rest) && space > 0 {
			end = space
		}
		lines, rest = append(lines, string(rest[:end])), []rune(strings.TrimPrefix(string(rest[end:]), " "))
	}
	return strings.Join(lines, "\n")
}
