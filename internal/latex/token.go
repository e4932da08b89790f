package latex

import (
	"strings"
	"unicode/utf8"

	"phaselab/internal/grid"
)

// A token is one character, or a command with its backslash. Its text is empty at the end of the input.
type token struct {
	text  string
	file  *string
	line  int32
	depth int32 // of the macros whose expansion made it
}

func (t token) isCommand() bool { return len(t.text) > 1 && t.text[0] == '\\' }

func (t token) place() grid.Place {
	if t.file == nil {
		return grid.Place{}
	}
	return grid.Place{File: *t.file, Line: int(t.line)}
}

// strayPercent stands for a comment that was surely meant as a percent sign, and has swallowed the rest of its row.
const strayPercent = "%"

// A lexer cuts a file into tokens as TeX does, leaving out comments and the spaces that TeX skips.
type lexer struct {
	text string
	at   int
	file *string
	line int32
}

func newLexer(file, text string) *lexer { return &lexer{text: text, file: &file, line: 1} }

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '@' }

func (l *lexer) next() token {
	for l.at < len(l.text) {
		t, start := token{file: l.file, line: l.line}, l.at
		switch l.text[start] {
		case '%':
			comment := l.skipPast("\n")
			l.skipSpace()
			afterDigit := start > 0 && '0' <= l.text[start-1] && l.text[start-1] <= '9'
			if !afterDigit || !strings.Contains(comment, "&") && !strings.Contains(comment, `\\`) {
				continue
			}
			t.text = strayPercent
		case ' ', '\t', '\r', '\n':
			l.skipSpace()
			t.text = " "
		case '\\':
			t.text = l.command()
		default:
			t.text = l.character()
		}
		return t
	}
	return token{}
}

func (l *lexer) character() string {
	_, size := utf8.DecodeRuneInString(l.text[l.at:])
	l.at += size
	return l.text[l.at-size : l.at]
}

func (l *lexer) command() string {
	start := l.at
	for l.at++; l.at < len(l.text) && isLetter(l.text[l.at]); {
		l.at++
	}
	name := l.text[start:l.at]
	switch {
	case name == `\verb` || name == `\lstinline`:
		l.skipVerbatim()
	case (name == `\url` || name == `\href`) && strings.HasPrefix(l.text[l.at:], "{"): // An address may hold a %.
		l.skipVerbatim()
	case len(name) > 1:
		l.skipSpace()
	case l.skipSpace():
		return `\ `
	default:
		l.character()
		return l.text[start:l.at]
	}
	return name
}

// skipVerbatim passes over text between two fences on one line, if there is such.
func (l *lexer) skipVerbatim() {
	const longest = 2000
	line, _, _ := strings.Cut(l.text[l.at:min(l.at+longest, len(l.text))], "\n")
	fenced := strings.TrimPrefix(line, "*")
	if fenced == "" || fenced[0] == '}' {
		return
	}
	if _, rest, closed := strings.Cut(fenced[1:], strings.Replace(fenced[:1], "{", "}", 1)); closed {
		l.at += len(line) - len(rest)
	}
}

// skipSpace reports whether there was any.
func (l *lexer) skipSpace() bool {
	start := l.at
	for ; l.at < len(l.text) && l.text[l.at] <= ' '; l.at++ {
		if l.text[l.at] == '\n' {
			l.line++
		}
	}
	return l.at > start
}

// skipPast moves beyond the next end, or to the end of the file, and returns what lay before it.
func (l *lexer) skipPast(end string) string {
	skipped, rest, _ := strings.Cut(l.text[l.at:], end)
	next := len(l.text) - len(rest)
	l.line += int32(strings.Count(l.text[l.at:next], "\n"))
	l.at = next
	return skipped
}

// A stream gives tokens from a stack of files and of tokens that were put back.
type stream struct{ frames []frame }

// A frame is a file, or else tokens.
type frame struct {
	file   *lexer
	tokens []token
}

func streamOf(tokens []token) *stream { return &stream{[]frame{{tokens: tokens}}} }

func (s *stream) raw() token {
	for len(s.frames) > 0 {
		top := &s.frames[len(s.frames)-1]
		if top.file != nil {
			if t := top.file.next(); t.text != "" {
				return t
			}
		} else if len(top.tokens) > 0 {
			t := top.tokens[0]
			top.tokens = top.tokens[1:]
			return t
		}
		s.frames = s.frames[:len(s.frames)-1]
	}
	return token{}
}

func (s *stream) putBack(tokens ...token) { s.frames = append(s.frames, frame{tokens: tokens}) }

func (s *stream) rawNotSpace() token {
	t := s.raw()
	for t.text == " " {
		t = s.raw()
	}
	return t
}

// has consumes the next token, and any space before it, if it has the text.
func (s *stream) has(text string) bool {
	first := s.raw()
	t := first
	if t.text == " " {
		t = s.rawNotSpace()
	}
	switch {
	case t.text == text:
		return true
	case first.text == " ":
		s.putBack(first, t)
	default:
		s.putBack(t)
	}
	return false
}

// argument returns the next token, or the inside of the next group.
func (s *stream) argument() []token {
	switch t := s.rawNotSpace(); t.text {
	case "{":
		return s.until("}")
	case "", "}":
		s.putBack(t)
		return nil
	default:
		return []token{t}
	}
}

// optional returns an argument in square brackets, and whether there is one.
func (s *stream) optional() ([]token, bool) {
	if !s.has("[") {
		return nil, false
	}
	return s.until("]"), true
}

// until consumes tokens up to an end that is in no group, and returns those before it.
func (s *stream) until(end string) (tokens []token) {
	for depth := 0; ; {
		t := s.raw()
		switch {
		case t.text == "" || t.text == end && depth <= 0:
			return tokens
		case t.text == "{":
			depth++
		case t.text == "}":
			depth--
		}
		tokens = append(tokens, t)
	}
}

// skip consumes arguments, each given by a letter: m in braces, o in square brackets, p in parentheses, s a star.
func (s *stream) skip(arguments string) {
	for _, kind := range arguments {
		switch kind {
		case 'm':
			s.argument()
		case 'o':
			s.optional()
		case 's':
			s.has("*")
		case 'p':
			if s.has("(") {
				s.until(")")
			}
		}
	}
}

// spell returns tokens as they were typed.
func spell(tokens []token) string {
	var text strings.Builder
	for _, t := range tokens {
		text.WriteString(t.text)
	}
	return strings.TrimSpace(text.String())
}
