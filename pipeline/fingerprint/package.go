package fingerprint

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"go/parser"
	"go/scanner"
	"go/token"
	"io"
	"io/fs"
	"path"
	"regexp"
	"strconv"
	"strings"
)

type sourcePackage struct {
	hash    []byte
	imports []string
}

var errNotEmbedded = errors.New("its source is not in the embedded tree: add its folder to the go:embed line in main.go")

// readPackage hashes a folder's Go tokens, its assembly for every architecture and its embedded files.
func readPackage(source fs.FS, folder string) (*sourcePackage, error) {
	entries, err := fs.ReadDir(source, folder)
	if err != nil {
		return nil, errNotEmbedded
	}
	var pkg sourcePackage
	sum, goFiles := sha256.New(), 0
	for _, entry := range entries {
		name, ext := entry.Name(), path.Ext(entry.Name())
		if entry.IsDir() || strings.HasSuffix(name, "_test.go") || ext != ".go" && ext != ".s" && ext != ".h" {
			continue
		}
		text, err := fs.ReadFile(source, path.Join(folder, name))
		if err != nil {
			return nil, err
		}
		if ext != ".go" {
			writeFile(sum, name, assemblyWords(text))
			continue
		}
		goFiles++
		imports, err := importsOf(name, text)
		if err != nil {
			return nil, err
		}
		pkg.imports = append(pkg.imports, imports...)
		tokens, patterns := goTokens(text)
		writeFile(sum, name, tokens)
		for _, pattern := range patterns {
			if err := writeEmbedded(sum, source, path.Join(folder, pattern)); err != nil {
				return nil, err
			}
		}
	}
	if goFiles == 0 {
		return nil, errNotEmbedded
	}
	pkg.hash = sum.Sum(nil)
	return &pkg, nil
}

func writeFile(sum io.Writer, name string, content []byte) {
	_, _ = fmt.Fprintf(sum, "%q %x\n", name, sha256.Sum256(content)) // A hash never fails.
}

func importsOf(name string, text []byte) ([]string, error) {
	file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly|parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	imports := make([]string, len(file.Imports))
	for i, spec := range file.Imports {
		imports[i] = unquoted(spec.Path.Value)
	}
	return imports, nil
}

var embedPattern = regexp.MustCompile("\"[^\"]*\"|`[^`]*`|\\S+")

// goTokens returns the file without layout, ordinary comments and the commas and
// semicolons that may precede a closing bracket, and the patterns that it embeds.
func goTokens(text []byte) (tokens []byte, patterns []string) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, scanner.ScanComments)
	tokens = make([]byte, 0, len(text))
	held := token.ILLEGAL
	for {
		_, tok, literal := s.Scan()
		switch {
		case tok == token.EOF:
			return tokens, patterns
		case tok == token.COMMENT && (!strings.HasPrefix(literal, "//go:") || strings.HasPrefix(literal, "//go:generate")):
			continue
		case tok == token.COMMENT:
			if list, ok := strings.CutPrefix(literal, "//go:embed"); ok {
				for _, pattern := range embedPattern.FindAllString(list, -1) {
					patterns = append(patterns, strings.TrimPrefix(unquoted(pattern), "all:"))
				}
			}
		}
		if held != token.ILLEGAL && tok != token.RPAREN && tok != token.RBRACE && tok != token.RBRACK {
			tokens = append(tokens, byte(held), 0)
		}
		held = token.ILLEGAL
		if tok == token.COMMA || tok == token.SEMICOLON {
			held = tok
			continue
		}
		tokens = append(append(append(tokens, byte(tok)), literal...), 0)
	}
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

func writeEmbedded(sum io.Writer, source fs.FS, pattern string) error {
	matches, err := fs.Glob(source, pattern)
	if err != nil || len(matches) == 0 {
		return fmt.Errorf("it embeds %s, which is not in the embedded tree", pattern)
	}
	for _, match := range matches {
		err := fs.WalkDir(source, match, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := fs.ReadFile(source, name)
			writeFile(sum, name, content)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
