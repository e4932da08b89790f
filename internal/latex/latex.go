// Package latex finds the tables of a manuscript, and gives their cells as plain text. It never runs TeX:
// it follows \input, expands simple macros, and leaves any command that it does not know in the text.
package latex

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"phaselab/internal/fault"
	"phaselab/internal/grid"
)

// The limits on a manuscript, with all the files that it reads.
const (
	MaxBytes     = 16 << 20
	maxFiles     = 5000
	maxDepth     = 100       // of files, of macros, and of braces in a table
	maxExpansion = 2_000_000 // tokens that macros may give, beyond twice the length of the files
	maxCaption   = 100_000   // tokens
	maxCells     = 10 * grid.MaxCells
)

// A Manuscript is what was found in a file and those that it reads.
type Manuscript struct {
	Tables []grid.Grid
	Notes  []string // about files that are not there
}

// Read reads a manuscript or, if it has no tabular, a bare run of rows. Load gives the text of the files that it names.
func Read(path, text string, load func(path string) (string, error)) (Manuscript, error) {
	r := newReader(path, text, load)
	r.document()
	if r.err == nil && !r.structured {
		if !strings.Contains(text, `\\`) {
			text = strings.ReplaceAll(text, "\n", "\n\\\\")
		}
		r = newReader(path, text, load)
		r.bareRows()
	}
	return r.Manuscript, r.err
}

// A reader stops at its first error: from then on it gives no tokens.
type reader struct {
	stream
	Manuscript
	err error

	folder string
	load   func(string) (string, error)
	files  int
	bytes  int

	macros     macros
	conditions conditions
	scopes     []scope

	structured bool       // whether there is a document or a tabular
	table      *grid.Grid // that is being read
	expanding  int        // above 0 where all macros matter: in a table or a caption
	cells      int
}

func newReader(path, text string, load func(string) (string, error)) *reader {
	r := &reader{folder: filepath.Dir(path), load: load, macros: macros{defined: map[string]*macro{}}}
	r.conditions.known = map[string]bool{`\iftrue`: true, `\iffalse`: false, `\ifmmode`: true}
	r.open(token{file: &path, line: 1}, path, text)
	return r
}

func (r *reader) fail(at token, format string, args ...any) {
	if r.err == nil {
		r.err = fault.Input("%s: %w", at.place(), fmt.Errorf(format, args...))
	}
	r.frames = nil
}

// spoil refuses the table that is being read, and no other.
func (r *reader) spoil(at token, format string, args ...any) {
	if r.table.Err == nil {
		r.table.Err = fault.Input("%s: %w", at.place(), fmt.Errorf(format, args...))
	}
}

// next returns the next token that is left once definitions, macros, conditions, files and captions have had their effect.
func (r *reader) next() token {
	for r.err == nil {
		t := r.raw()
		switch {
		case t.text == "{":
			r.macros.enter()
		case t.text == "}":
			r.macros.leave()
		case t.isCommand() && (r.define(t) || r.expand(t, t.text) || r.branch(t) || r.include(t) || r.describe(t)):
			continue
		}
		return t
	}
	return token{}
}

// expanded returns tokens with all their macros expanded.
func (r *reader) expanded(tokens []token) (out []token) {
	r.expanding++
	if r.expanding > maxDepth && len(tokens) > 0 {
		r.fail(tokens[0], "commands are nested more than %d deep", maxDepth)
	}
	if len(tokens) > maxCaption {
		r.fail(tokens[0], "a caption or a name has more than %d characters: perhaps a brace is not closed", maxCaption)
	}
	outer := r.frames
	r.frames = []frame{{tokens: tokens}}
	for t := r.next(); t.text != ""; t = r.next() {
		out = append(out, t)
	}
	r.frames = outer
	r.expanding--
	return out
}

var verbatim = []string{"comment", "verbatim", "verbatim*", "Verbatim", "lstlisting", "minted", "filecontents", "filecontents*"}

func (r *reader) document() {
	for t := r.next(); t.text != ""; t = r.next() {
		switch t.text {
		case `\author`: // It is often laid out as a tabular.
			r.skip("om")
		case `\begin`:
			switch name := r.begin(t); {
			case tabulars[name] != "":
				r.keep(t, r.tabular(t, name))
			case name != "":
				r.structured = r.structured || name == "document"
				r.enter(name)
			}
		case `\end`:
			switch name := r.end(t); {
			case name == "document" && r.openFiles() <= 1:
				return
			case name != "":
				r.leave(name)
			}
		}
	}
}

// begin returns the name of an environment, or nothing if it has been skipped or expanded.
func (r *reader) begin(t token) string {
	name := spell(r.argument())
	if slices.Contains(verbatim, name) && len(r.frames) > 0 {
		if file := r.frames[len(r.frames)-1].file; file != nil {
			file.skipPast(`\end{` + name + "}")
			return ""
		}
	}
	if r.expand(t, `\begin{`+name+"}") {
		return ""
	}
	return name
}

func (r *reader) end(t token) string {
	if name := spell(r.argument()); !r.expand(t, `\end{`+name+"}") {
		return name
	}
	return ""
}

// include reads the file that a command names, and reports whether it is such a command.
func (r *reader) include(t token) bool {
	switch t.text {
	case `\input`, `\include`, `\subfile`, `\@@input`, `\expandableinput`, `\includestandalone`:
		r.skip("o")
		r.input(t, r.fileName())
	case `\import`, `\subimport`:
		folder := r.fileName()
		r.input(t, filepath.Join(folder, r.fileName()))
	case `\usepackage`:
		r.skip("o")
		for _, name := range slices.Backward(strings.Split(spell(r.argument()), ",")) {
			path := filepath.Join(r.folder, strings.TrimSpace(name)+".sty")
			r.count(t, 0)
			if r.err != nil {
				break
			}
			if text, err := r.load(path); err == nil && !r.isOpen(path) { // Most are TeX's own, and not here.
				r.open(t, path, text)
			}
		}
	case `\endinput`:
		if n := len(r.frames); n > 0 && r.frames[n-1].file != nil && len(r.conditions.open) == 0 {
			r.frames = r.frames[:n-1]
		}
	default:
		return false
	}
	return true
}

func (r *reader) fileName() string {
	if r.has("{") {
		return strings.Trim(spell(r.expanded(r.until("}"))), `"`)
	}
	var name []token
	t := r.raw()
	for ; t.text != "" && t.text != " " && t.text != "}" && !t.isCommand(); t = r.raw() {
		name = append(name, t)
	}
	r.putBack(t)
	return spell(name)
}

// input looks where TeX would, in the folder of the main file, and then beside the file that asks.
func (r *reader) input(t token, name string) {
	r.count(t, 0)
	if r.err != nil {
		return
	}
	for _, folder := range []string{r.folder, filepath.Dir(*t.file)} {
		for _, path := range []string{name + ".tex", name} {
			if !filepath.IsAbs(path) {
				path = filepath.Join(folder, path)
			}
			switch text, err := r.load(path); {
			case errors.Is(err, fs.ErrNotExist):
				continue
			case err != nil:
				r.fail(t, "%w", err)
			case r.isOpen(path):
				r.fail(t, `%s is already being read: the files \input each other in a circle`, path)
			default:
				r.open(t, path, text)
			}
			return
		}
	}
	if r.table != nil {
		r.spoil(t, "the table reads the file %q, which is not there", name)
	} else {
		r.Notes = append(r.Notes, fmt.Sprintf("%s reads the file %q, which is not there.", t.place(), name))
	}
}

// count charges a look for a file, or the bytes of one, to the limits.
func (r *reader) count(t token, bytes int) {
	if bytes == 0 {
		r.files++
	}
	r.bytes += bytes
	if r.bytes > MaxBytes || r.files > maxFiles {
		r.fail(t, "the manuscript is too large: the limits are %d MB and %d files", MaxBytes>>20, maxFiles)
	}
}

func (r *reader) open(t token, path, text string) {
	r.count(t, len(text))
	if r.openFiles() >= maxDepth {
		r.fail(t, "files are nested more than %d deep", maxDepth)
	}
	if r.err == nil {
		r.frames = append(r.frames, frame{file: newLexer(path, text)})
	}
}

func (r *reader) openFiles() (count int) {
	for _, f := range r.frames {
		if f.file != nil {
			count++
		}
	}
	return count
}

func (r *reader) isOpen(path string) bool {
	return slices.ContainsFunc(r.frames, func(f frame) bool { return f.file != nil && filepath.Clean(*f.file.file) == path })
}
