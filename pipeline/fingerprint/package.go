package fingerprint

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"hash"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// hashBytes is how much of a SHA-256 a line keeps: enough against accidents, and short enough to read.
const hashBytes = 16

type sourcePackage struct {
	name    string
	hash    string
	imports []string
	partial bool // the tree may lack a file that the package was built from
}

// A packageReader hashes a folder's Go tokens, its assembly for every architecture and its embedded files.
type packageReader struct {
	sourcePackage
	source fs.FS
	folder string
	sum    hash.Hash
	files  []goFile
}

func readPackage(source fs.FS, folder string, embedded embedPatterns) (*sourcePackage, error) {
	entries, err := fs.ReadDir(source, folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	r := packageReader{source: source, folder: folder, sum: sha256.New()}
	for _, entry := range entries {
		if !entry.IsDir() && isCode(entry.Name()) && !isTest(entry.Name()) {
			if err := r.readCode(entry.Name()); err != nil {
				return nil, err
			}
		}
	}
	whole := len(r.files) > 0 && embedded.takeEvery(folder, ".go") && !slices.Contains(r.imports, "C")
	for _, file := range r.files {
		whole = whole && (!file.needsAssembly || embedded.takeEvery(folder, ""))
		for _, pattern := range r.dataPatterns(file) {
			whole = whole && embedded.include(source, folder, pattern)
			if err := r.readData(pattern); err != nil {
				return nil, err
			}
		}
	}
	r.hash, r.partial = fmt.Sprintf("%x", r.sum.Sum(nil)[:hashBytes]), !whole
	return &r.sourcePackage, nil
}

func isCode(name string) bool { return slices.Contains([]string{".go", ".s", ".h"}, path.Ext(name)) }

func isTest(name string) bool { return strings.HasSuffix(name, "_test.go") }

func writeFile(sum hash.Hash, name string, content []byte) {
	_, _ = fmt.Fprintf(sum, "%q %x\n", name, sha256.Sum256(content)) // A hash never fails.
}

func (r *packageReader) readCode(name string) error {
	text, err := fs.ReadFile(r.source, path.Join(r.folder, name))
	if err != nil {
		return err
	}
	if path.Ext(name) != ".go" {
		writeFile(r.sum, name, assemblyWords(text))
		return nil
	}
	head, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly|parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	if r.name == "" || r.name == "main" { // A library's folder may also hold a generator, in package main.
		r.name = head.Name.Name
	}
	for _, spec := range head.Imports {
		r.imports = append(r.imports, unquoted(spec.Path.Value))
	}
	file := scanGo(text)
	r.files = append(r.files, file)
	writeFile(r.sum, name, file.tokens)
	return nil
}

// dataPatterns returns the go:embed patterns of a file whose matches a stage could read.
func (r *packageReader) dataPatterns(file goFile) (patterns []string) {
	for _, variable := range file.embeds {
		if variable.name != libraryVariable && !r.onlyHandsOver(variable) {
			patterns = append(patterns, variable.patterns...)
		}
	}
	return patterns
}

// onlyHandsOver reports whether a variable is the source tree itself, and is used just once: to pass it to
// this package. Its comments, experiment files and printed numbers then reach no stage.
func (r *packageReader) onlyHandsOver(variable embedding) bool {
	if r.folder != "." || !variable.holdsModule() {
		return false
	}
	const declarationAndUse = 2
	mentions := 0
	for _, file := range r.files {
		mentions += file.mentions(variable.name)
	}
	return mentions <= declarationAndUse
}

func (r *packageReader) readData(pattern string) error {
	matches, err := fs.Glob(r.source, path.Join(r.folder, withoutAll(pattern)))
	if err != nil {
		return err
	}
	for _, match := range matches {
		err := fs.WalkDir(r.source, match, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := fs.ReadFile(r.source, name)
			writeFile(r.sum, name, content)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
