package tablefile

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"phaselab/internal/grid"
	"phaselab/internal/lazy"
	"phaselab/internal/numeral"
)

// A line of pasted text is a name followed by values. Either may be missing.
type line struct {
	place      grid.Place
	fields     []field
	firstValue int
	ruled      bool
}

// A field is a word, or a number with all that belongs to it, such as "1.2 ± 0.3".
type field struct {
	column
	text   string
	number numeral.Number
}

func (f field) isValue() bool { return f.number.Kind != numeral.Words }

func (l line) values() []field { return l.fields[l.firstValue:] }

func (l line) hasValues() bool { return l.firstValue < len(l.fields) }

func (l line) hasGaps() bool { return len(phrasesOf(l.fields)) > 1 }

// word keeps a formula or a bracket whole.
var word = lazy.Regexp(`(?:\$[^$ ][^$]*[^$ ]\$|\([^()]*\)|\[(?:[^\[\] ] ?)*\]|[^ \t\x{a0}])+`)

func newLine(place grid.Place, text string) line {
	l := line{place: place}
	var words []field
	at, position := 0, 0
	for _, found := range word().FindAllStringIndex(text, -1) {
		f := field{text: text[found[0]:found[1]]}
		f.from = position + utf8.RuneCountInString(text[at:found[0]])
		f.to = f.from + utf8.RuneCountInString(f.text)
		words, at, position = append(words, f), found[1], f.to
	}
	for len(words) > 0 {
		f, count := nextField(words)
		l.fields, words = append(l.fields, f), words[count:]
	}
	l.firstValue = firstValue(l.fields)
	if grid.StartsNote(strings.TrimSpace(text)) {
		l.firstValue = len(l.fields)
	}
	return l
}

// longestNumber counts the words of "1.2 × 10⁻⁴ ± 0.3 × 10⁻⁴ ***".
const longestNumber = 8

// nextField joins as many words as make one number, and returns their count.
func nextField(words []field) (f field, count int) {
	f, count = words[0], 1
	f.number = numeral.English.Read(unmarked(f.text))
	for n := 2; n <= min(longestNumber, len(words)) && f.number.Kind != numeral.Words || n == 2 && len(words) > 1 && isSign(f.text); n++ {
		last, before := words[n-1], words[n-2]
		if isStart := strings.ContainsAny(last.text[:1], "0123456789.-+") && !isSign(last.text); isStart && !isSign(before.text) {
			break // Two numbers, though "1 234" could be one.
		}
		if last.from > before.to+1 && !isSign(before.text) && !strings.HasPrefix(last.text, "±") {
			break
		}
		text := join(words[:n])
		if number := numeral.English.Read(unmarked(text)); number.Kind == numeral.Readable {
			f, count = field{column{words[0].from, last.to}, text, number}, n
		}
	}
	return f, count
}

func isSign(text string) bool {
	return slices.Contains([]string{"±", "+/-", "+-", "×", "x", "<", ">", "≤", "≥", "≈", `$\pm$`}, text)
}

// sentence is how many plain words among its numbers make a line prose.
const sentence = 4

var nameLike = lazy.Regexp(`^\(\d+\)$|^[^.]*\pL[^.]*$`)

// firstValue returns where a line's values start: at its first number with decimals, or at the run of numbers
// and dashes that ends it. A line with no number has none, and nor has a sentence.
func firstValue(fields []field) int {
	first := len(fields)
	for first > 0 && fields[first-1].isValue() {
		first--
	}
	if i := slices.IndexFunc(fields[:first], func(f field) bool { return f.number.Kind == numeral.Readable && !f.number.Whole }); i >= 0 {
		first = i
	} else if i := slices.IndexFunc(phrasesOf(fields), func(f field) bool { return f.number.Kind == numeral.Readable }); i >= 0 {
		from := phrasesOf(fields)[i].from
		first = min(first, slices.IndexFunc(fields, func(f field) bool { return f.from == from }))
	}
	if first == 0 && len(fields) > 1 && fields[0].number.Kind == numeral.Nothing && strings.ContainsFunc(fields[0].text, unicode.IsLetter) {
		first++ // The row is named "None".
	}
	// A name may be or end in something like "(20)" or "2-shot".
	for first < len(fields)-1 && fields[first].number.Kind > numeral.Readable && nameLike().MatchString(fields[first].text) {
		first++
	}
	words, numbers := 0, 0
	for _, f := range fields[first:] {
		if f.number.IsNumeric() {
			numbers++
		} else if !f.isValue() && strings.ToLower(f.text) == f.text {
			words++
		}
	}
	if numbers == 0 || words >= sentence && words > numbers && !fields[len(fields)-1].isValue() && len(phrasesOf(fields)) == 1 {
		return len(fields)
	}
	return first
}

// phrasesOf joins the fields that have only one space between them. Only a lone field keeps its number.
func phrasesOf(fields []field) (phrases []field) {
	start := 0
	for i, f := range fields {
		if i+1 < len(fields) && fields[i+1].from <= f.to+1 {
			continue
		}
		if i > start {
			f = field{column: column{fields[start].from, f.to}, text: join(fields[start : i+1])}
		}
		phrases, start = append(phrases, f), i+1
	}
	return phrases
}

func join(fields []field) string {
	texts := make([]string, len(fields))
	for i, f := range fields {
		texts[i] = f.text
	}
	return strings.Join(texts, " ")
}
