package numeral

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"phaselab/internal/script"
	"phaselab/internal/sheet"
)

// longest is the length of the longest cell that is read as a number.
const longest = 200

// A scanner reads one cell from left to right.
type scanner struct {
	Reader
	rest      string
	number    Number    // its Kind is Nothing unless the whole cell was read
	mantissas [2]string // the last two, as they are written
	err       error
}

func (r Reader) scan(text string) scanner {
	s := scanner{Reader: r}
	if len(text) > longest {
		return s
	}
	text = respell(text)
	for _, form := range [...]func(*scanner) Kind{(*scanner).ordinary, (*scanner).bracketed, (*scanner).loneSpread} {
		s.rest, s.number = text, Number{}
		kind := form(&s)
		s.skipMarks()
		if kind != Nothing && s.rest == "" {
			s.number.Kind = kind
			return s
		}
	}
	s.number = Number{}
	return s
}

var spellings = strings.NewReplacer("−", "-", "–", "-", "‐", "-", "‑", "-", "⋅", "×", "·", "×", "⩽", "≤", "⩾", "≥", "\u00a0", " ", "\u2009", " ", "\u202f", " ")

// respell leaves one way to write a minus, a product, a space and a superscript.
func respell(text string) string {
	if len(text) == utf8.RuneCountInString(text) {
		return text
	}
	var out strings.Builder
	level := script.Normal
	for _, r := range text {
		base, next := script.Base(r)
		if next != script.Super {
			base = r
		} else if level != script.Super {
			out.WriteByte('^')
		}
		out.WriteRune(base)
		level = next
	}
	return spellings.Replace(width.Fold.String(out.String()))
}

// take consumes the first of the choices that comes next, after any spaces, and returns it.
func (s *scanner) take(choices ...string) string {
	text := strings.TrimLeft(s.rest, " ")
	if text == "" {
		return ""
	}
	for _, choice := range choices {
		if strings.HasPrefix(text, choice) {
			s.rest = text[len(choice):]
			return choice
		}
	}
	return ""
}

func (s *scanner) has(choices ...string) bool { return s.take(choices...) != "" }

func (s *scanner) plusMinus() bool { return s.has("±", "+/-", "+-") }

// ordinary reads 1.2, < 1.2, 1.2 ± 0.3, 1.2 (0.3) and 1.23(4).
func (s *scanner) ordinary() Kind {
	n := &s.number
	s.has("≈", "~", "∼")
	if s.has("<=", "≤", "<") {
		n.Bound = Below
	} else if s.has(">=", "≥", ">") {
		n.Bound = Above
	}
	if !s.figure(&n.Figure) {
		return Nothing
	}
	if s.concise() {
		s.sharedPower()
	}
	s.suffix()
	if s.rest != "" && n.Bound == 0 && !n.HasError() && !s.spread() {
		return Nothing
	}
	s.suffix()
	return Readable
}

// bracketed reads (1.2 ± 0.3)×10^-4.
func (s *scanner) bracketed() Kind {
	if !s.has("(") || !s.figure(&s.number.Figure) || !s.spread() || !s.number.Spread.Given() || !s.has(")") {
		return Nothing
	}
	s.sharedPower()
	s.suffix()
	return Readable
}

func (s *scanner) loneSpread() Kind {
	if !s.spread() || !s.number.HasError() {
		return Nothing
	}
	s.suffix()
	return LoneSpread
}

// interval reads [0.1, 0.5] or (0.1-0.5), if there is just one place to cut it into two numbers.
func (s *scanner) interval() bool {
	text := strings.TrimLeft(s.rest, " ")
	end := strings.IndexAny(text, ")]")
	if end < 0 || text[0] != '[' && text[0] != '(' {
		return false
	}
	whole := func(text string) (f Figure, ok bool) {
		part := scanner{Reader: s.Reader, rest: strings.TrimSuffix(strings.TrimSpace(text), "%")}
		ok = part.figure(&f) && part.rest == ""
		return f, ok
	}
	inner := strings.Replace(text[1:end], " to ", ";", 1)
	if _, isOne := whole(inner); isOne {
		return false
	}
	var ends [][2]Figure
	for i, r := range inner {
		if r == ',' || r == ';' || r == '-' {
			low, isLow := whole(inner[:i])
			if high, isHigh := whole(inner[i+1:]); isLow && isHigh {
				ends = append(ends, [2]Figure{low, high})
			}
		}
	}
	if len(ends) == 1 {
		s.number.Low, s.number.High, s.rest = ends[0][0], ends[0][1], text[end+1:]
	}
	return len(ends) == 1
}

// spread reads "± 0.3", "(0.3)" or an interval if one comes next, and reports whether all is well.
func (s *scanner) spread() bool {
	if s.interval() {
		return true
	}
	bracket := s.has("(")
	if !s.plusMinus() && !bracket {
		return true
	}
	signed := s.has("+", "-") // That is a change from some other number.
	if signed || !s.figure(&s.number.Spread) {
		return false
	}
	s.suffix()
	if bracket && !s.has(")") {
		return false
	}
	if bracket {
		s.sharedPower()
	}
	return true
}

// concise reads the (4) of 1.23(4), which counts in units of the last digit.
func (s *scanner) concise() bool {
	inner, opened := strings.CutPrefix(s.rest, "(")
	digits, rest, closed := strings.Cut(inner, ")")
	if !opened || !closed {
		return false
	}
	count, err := strconv.ParseUint(digits, 10, 32)
	if err != nil {
		return false
	}
	s.rest, s.number.Spread = rest, Figure{Value: float64(count) * s.number.Unit, Unit: s.number.Unit}
	return true
}

func (s *scanner) sharedPower() {
	if power, ok := s.power(); ok {
		s.number.Figure, s.number.Spread = s.number.Times(math.Pow10(power)), s.number.Spread.Times(math.Pow10(power))
	}
}

func (s *scanner) figure(f *Figure) bool {
	s.has("$", "€", "£")
	sign := 1.0
	if s.has("--", "-") { // TeX prints -- as a dash, which many type for a minus.
		sign = -1
	} else {
		s.take("+")
	}
	if s.has("∞", "infinity", "Infinity", "inf", "Inf", "INF") {
		*f = Figure{Value: math.Inf(int(sign)), Unit: 1, Whole: true}
		return true
	}
	power, scientific := s.powerOfTen()
	mantissa := "1"
	if !scientific {
		mantissa = s.mantissa()
		power, scientific = s.power()
	}
	if mantissa == "" {
		return false
	}
	s.mantissas = [2]string{mantissa, s.mantissas[0]}
	if scientific {
		mantissa += "e" + strconv.Itoa(power)
	}
	value, err := s.marks.Number(mantissa)
	if err != nil && !errors.Is(err, sheet.ErrNotNumber) {
		s.err = err
	}
	*f = Digits(mantissa, sign*value)
	return err == nil && !math.IsInf(f.Unit, 0)
}

// mantissa consumes digits and the marks between them. A space counts only before a group of three.
func (s *scanner) mantissa() string {
	text := strings.TrimLeft(s.rest, " ")
	end := 0
	for end < len(text) {
		next := end
		if strings.IndexByte(".,' ", text[end]) >= 0 {
			next++
		}
		digits := len(text[next:]) - len(strings.TrimLeftFunc(text[next:], isDigit))
		if digits == 0 || text[end] == ' ' && digits != 3 {
			break
		}
		end = next + digits
	}
	if end > 0 && strings.HasPrefix(text[end:], ".") { // as NumPy prints a whole number
		end++
	}
	s.rest = text[end:]
	return text[:end]
}

// power reads e-4 or ×10^-4.
func (s *scanner) power() (int, bool) {
	before := s.rest
	if s.has("e", "E") {
		if power, ok := s.integer(); ok {
			return power, true
		}
	} else if s.has("×", "x", "*") {
		if power, ok := s.powerOfTen(); ok {
			return power, true
		}
	}
	s.rest = before
	return 0, false
}

func (s *scanner) powerOfTen() (int, bool) {
	before := s.rest
	if s.has("10^") {
		bracket := s.has("{", "(")
		if power, ok := s.integer(); ok && (!bracket || s.has("}", ")")) {
			s.has("^") // Pandoc closes a superscript so.
			return power, true
		}
	}
	s.rest = before
	return 0, false
}

func (s *scanner) integer() (int, bool) {
	sign := s.take("-", "+")
	text := strings.TrimLeft(s.rest, " ")
	s.rest = strings.TrimLeftFunc(text, isDigit)
	n, err := strconv.ParseInt(sign+text[:len(text)-len(s.rest)], 10, 16)
	return int(n), err == nil
}

// suffixes has each before any that it begins with.
var suffixes = strings.Fields("% × x ° KB kB MB GB TB dB ms µs μs ns min s h k K M B G")

// suffix reads a suffix and the marks around it. The value and its spread must not have different ones.
func (s *scanner) suffix() {
	s.skipMarks()
	before := s.rest
	if suffix := s.take(suffixes...); s.number.Suffix == "" || s.number.Suffix == suffix {
		s.number.Suffix = suffix
	} else {
		s.rest = before
	}
	s.skipMarks()
}

func isMark(r rune) bool {
	return strings.ContainsRune("*∗⋆★†‡§¶↑↓▲▼•◦∘", r) || unicode.Is(unicode.Lm, r)
}

// skipMarks passes over stars and footnote marks. A raised digit is one only after decimals, since 2^10 is not 2.
func (s *scanner) skipMarks() {
	for s.rest != "" {
		text := strings.TrimLeft(s.rest, " ")
		if r, size := utf8.DecodeRuneInString(text); text == "" || isMark(r) {
			s.rest = text[size:]
			continue
		}
		raised, ok := strings.CutPrefix(text, "^")
		if !ok {
			return
		}
		mark, rest := raised, ""
		if inner, braced := strings.CutPrefix(raised, "{"); braced {
			mark, rest, _ = strings.Cut(inner, "}")
		} else if end := strings.IndexAny(raised, " ^(±"); end >= 0 {
			mark, rest = raised[:end], strings.TrimPrefix(raised[end:], "^")
		}
		if strings.ContainsFunc(mark, isDigit) && (len(mark) > 1 || s.number.Whole) {
			return
		}
		s.rest = rest
	}
}
