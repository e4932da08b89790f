package artifact

import (
	"strings"

	"github.com/mattn/go-runewidth"
)

// helpWidth is the most columns that a generated line of help takes.
const helpWidth = 100

// wrap folds text between words. Its first line is indented, and the others, if that one is, by two columns more.
func wrap(text string, indent, width int) string {
	var lines []string
	line, empty := strings.Repeat(" ", indent), true
	if indent > 0 {
		indent += 2
	}
	for word := range strings.FieldsSeq(text) {
		switch {
		case empty:
			line, empty = line+word, false
		case runewidth.StringWidth(line)+1+runewidth.StringWidth(word) > width:
			lines, line = append(lines, line), strings.Repeat(" ", indent)+word
		default:
			line += " " + word
		}
	}
	return strings.Join(append(lines, line), "\n")
}
