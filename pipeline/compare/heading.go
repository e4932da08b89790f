package compare

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"phaselab/internal/latex"
	"phaselab/internal/numeral"
)

// A heading names a row or a column. It may be made of several cells, such as "CIFAR" over "accuracy".
type heading struct {
	text  string
	words []string // in lower case, with numbers spelt one way
	// numbers are the words of those cells that could as well be data. The other table's heading must have them too,
	// or a row of numbers that was taken for a header would go unchecked.
	numbers []string
	// sorted has the cells of a row's name in the order of their columns' headings, if there are several.
	sorted *heading
	// serial is set if it only counts: 1, 2, 3 under an empty corner.
	serial bool
}

// with adds a cell. One that is surely a name brings no numbers, unless it is nothing but a number.
func (h heading) with(c *cell, surelyName bool) heading {
	if c.Text == "" {
		return h
	}
	words := wordsOf(c.Text)
	if c.Kind == numeral.Readable && !c.HasError() && c.Bound == 0 {
		words = []string{spellNumber(c.Value)}
		if c.Suffix != "" && c.Suffix != "%" {
			words = append(words, strings.ToLower(c.Suffix))
		}
	}
	if c.Kind == numeral.Readable || !surelyName && (c.IsNumeric() || mistyped().MatchString(c.Text)) {
		h.numbers = slices.Concat(h.numbers, words)
	}
	h.text, h.words = strings.TrimPrefix(h.text+", "+c.Text, ", "), slices.Concat(h.words, words)
	return h
}

// named returns the heading of a row or column that is known to have this name.
func named(name string) heading {
	c := cell{Number: numeral.English.Read(name)}
	c.Text = name
	return heading{}.with(&c, true)
}

func spellNumber(v float64) string {
	return strings.ToLower(strings.TrimPrefix(strconv.FormatFloat(v, 'g', -1, 64), "+"))
}

// wordsOf cuts text into runs of letters, numbers, and the few signs that tell names apart.
func wordsOf(text string) (words []string) {
	rest := []rune(strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Mn, r):
			return -1
		case r == '−' || r == '–':
			return '-'
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text)))
	for i := 0; i < len(rest); {
		r, end := rest[i], i+1
		switch afterWord := i > 0 && (unicode.IsLetter(rest[i-1]) || unicode.IsDigit(rest[i-1])); {
		case numberEnd(rest, i) > i && (unicode.IsDigit(r) || !afterWord):
			end = numberEnd(rest, i)
			v, _ := strconv.ParseFloat(string(rest[i:end]), 64) // One too large is spelt inf.
			words = append(words, spellNumber(v))
		case latex.GreekName(r) != "":
			words = append(words, latex.GreekName(r))
		case unicode.IsLetter(r) || unicode.IsNumber(r):
			for end < len(rest) && unicode.IsLetter(rest[end]) && latex.GreekName(rest[end]) == "" {
				end++
			}
			words = append(words, string(rest[i:end]))
		case r == '∞':
			words = append(words, "inf")
		case strings.ContainsRune("+<>≤≥✓✗", r):
			words = append(words, string(r))
		}
		i = end
	}
	return words
}

// numberEnd returns the end of the number, such as -1.5e-3, that starts at i, or i if none does.
func numberEnd(text []rune, i int) int {
	digitsAfter := func(at int, lead string) int {
		end := at + len(lead)
		if end > len(text) || string(text[at:end]) != lead {
			return at
		}
		for end < len(text) && '0' <= text[end] && text[end] <= '9' {
			end++
		}
		if end == at+len(lead) {
			return at
		}
		return end
	}
	end := digitsAfter(max(digitsAfter(i, ""), digitsAfter(i, "-")), ".")
	if end == i {
		return i
	}
	return max(digitsAfter(end, "e"), digitsAfter(end, "e-"), digitsAfter(end, "e+"))
}

func isNumberWord(word string) bool { return word[0] == '-' || '0' <= word[0] && word[0] <= '9' }

// spelling is the same for "ResNet-50" and "res_net50".
func (h heading) spelling() string {
	var key strings.Builder
	for _, word := range h.words {
		key.WriteString(word)
		if isNumberWord(word) {
			key.WriteByte(' ')
		}
	}
	return key.String()
}

// unordered is the same for "CIFAR, acc" and "acc_cifar". A number stays with the word before it, so m=1, n=2 is not m=2, n=1.
func (h heading) unordered() string {
	var terms []string
	for i, word := range h.words {
		if i > 0 && isNumberWord(word) {
			terms[len(terms)-1] += " " + word
		} else {
			terms = append(terms, word)
		}
	}
	slices.Sort(terms)
	return strings.Join(terms, "|")
}

// likeness is the share of the longer heading's words that the shorter has, if the longer has all of those in order, and else 0.
func likeness(a, b heading) float64 {
	short, long := a.words, b.words
	if len(short) > len(long) {
		short, long = long, short
	}
	found := 0
	for _, word := range long {
		if found < len(short) && abbreviates(short[found], word) {
			found++
		}
	}
	if found == 0 || found < len(short) || a.serial || b.serial {
		return 0
	}
	return float64(found) / float64(len(long))
}

const shortestAbbreviation = 3

// abbreviates reports whether two words are the same, or one is the start of the other, as "acc" is of "accuracy".
func abbreviates(a, b string) bool {

	return a == b || min(len(a), len(b)) >= shortestAbbreviation && !isNumberWord(a) && (strings.HasPrefix(a, b) || strings.HasPrefix(b, a))
}

// isBackedBy reports whether the other heading has all of this one's numbers, in order.
func (h heading) isBackedBy(other heading) bool {
	rest := h.numbers
	for _, word := range other.words {
		if len(rest) > 0 && rest[0] == word {
			rest = rest[1:]
		}
	}
	return len(rest) == 0 || h.serial
}

// contradicts reports whether two headings are the same but for their numbers, as "ResNet-50" and "ResNet-101" are.
func (h heading) contradicts(other heading) bool {
	same := func(a, b string) bool { return a == b || isNumberWord(a) && isNumberWord(b) }
	return slices.EqualFunc(h.words, other.words, same) && !slices.Equal(h.words, other.words)
}

// name returns how to speak of the heading at index i.
func name(headings []heading, i int) string {
	if headings[i].text == "" {
		return strconv.Itoa(i + 1)
	}
	return quoted(headings[i].text)
}

func quoted(text string) string { return `"` + clipped(text) + `"` }

const longestQuote = 60

func clipped(text string) string {
	if runes := []rune(text); len(runes) > longestQuote {
		return string(runes[:longestQuote-1]) + "…"
	}
	return text
}
