package fingerprint

import (
	"bytes"
	"go/scanner"
	"go/token"
	"regexp"
	"strconv"
	"strings"
)

// A goFile is what one pass over a file's tokens finds.
type goFile struct {
	// tokens lacks layout, ordinary comments, and the commas and semicolons that may precede a closing bracket.
	tokens []byte
	embeds []embedding
	// needsAssembly is set if a function is declared without a body.
	needsAssembly bool
}

var embedPattern = regexp.MustCompile("\"[^\"]*\"|`[^`]*`|\\S+")

func scanGo(text []byte) goFile {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, scanner.ScanComments)
	var (
		file     = goFile{tokens: make([]byte, 0, len(text))}
		patterns []string // that await their variable's name
		held     = token.ILLEGAL
		bodies   bodyFinder
	)
	for {
		_, tok, literal := s.Scan()
		switch {
		case tok == token.EOF:
			file.needsAssembly = bodies.missing
			return file
		case tok == token.COMMENT && (!strings.HasPrefix(literal, "//go:") || strings.HasPrefix(literal, "//go:generate")):
			continue
		case tok == token.COMMENT:
			if list, ok := strings.CutPrefix(literal, "//go:embed"); ok {
				for _, pattern := range embedPattern.FindAllString(list, -1) {
					patterns = append(patterns, unquoted(pattern))
				}
			}
		case tok == token.IDENT && patterns != nil:
			file.embeds, patterns = append(file.embeds, embedding{literal, patterns}), nil
		}
		bodies.see(tok)
		if held != token.ILLEGAL && tok != token.RPAREN && tok != token.RBRACE && tok != token.RBRACK {
			file.tokens = append(file.tokens, byte(held), 0)
		}
		held = token.ILLEGAL
		if tok == token.COMMA || tok == token.SEMICOLON {
			held = tok
			continue
		}
		file.tokens = appendToken(file.tokens, tok, literal)
	}
}

func appendToken(tokens []byte, tok token.Token, literal string) []byte {
	return append(append(append(tokens, byte(tok)), literal...), 0)
}

// mentions counts an identifier's appearances.
func (f goFile) mentions(name string) int {
	return bytes.Count(f.tokens, appendToken([]byte{0}, token.IDENT, name))
}

// A bodyFinder follows a file's tokens, and notes a function declaration that ends without a body.
type bodyFinder struct {
	braces     int
	previous   token.Token
	inFunction bool
	missing    bool
}

func (b *bodyFinder) see(tok token.Token) {
	switch {
	case tok == token.COMMENT:
		return
	case tok == token.LBRACE:
		b.braces++
	case tok == token.RBRACE:
		b.braces--
	case b.braces > 0:
	case tok == token.FUNC && b.previous == token.SEMICOLON:
		b.inFunction = true
	case tok == token.SEMICOLON && b.inFunction:
		b.inFunction, b.missing = false, b.missing || b.previous != token.RBRACE
	}
	b.previous = tok
}

func unquoted(word string) string {
	if plain, err := strconv.Unquote(word); err == nil {
		return plain
	}
	return word
}

// assemblyWords drops layout and line comments, but not build constraints.
// A line with a string in it is kept whole, as the string may hold either.
func assemblyWords(text []byte) []byte {
	words := make([]byte, 0, len(text))
	for line := range bytes.Lines(text) {
		code, _, _ := bytes.Cut(line, []byte("//"))
		if bytes.HasPrefix(line, []byte("//go:")) || bytes.IndexByte(code, '"') >= 0 {
			words = append(words, line...)
			continue
		}
		start := len(words)
		for word := range bytes.FieldsSeq(code) {
			words = append(append(words, word...), ' ')
		}
		if len(words) > start {
			words = append(words, '\n')
		}
	}
	return words
}
