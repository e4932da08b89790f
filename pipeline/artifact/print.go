package artifact

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"phaselab/tables"
)

// A checkedWriter remembers its first error, so that printing code need not check each line.
type checkedWriter struct {
	w   io.Writer
	err error
}

func (c *checkedWriter) Write(p []byte) (n int, err error) {
	if c.err == nil {
		n, c.err = c.w.Write(p)
	}
	return n, c.err
}

// Printf writes results.
func (a *App) Printf(format string, args ...any) { _, _ = fmt.Fprintf(a.stdout, format, args...) }

// Prose writes a paragraph of results, folded to the width of the terminal.
func (a *App) Prose(indent int, format string, args ...any) {
	a.Printf("%s\n", wrap(tables.Printable(fmt.Sprintf(format, args...)), indent, a.Width()))
}

// Logf writes a line of progress or advice.
func (a *App) Logf(format string, args ...any) { _, _ = fmt.Fprintf(a.stderr, format+"\n", args...) }

// LogNotes writes what a folder's writer had to tell the user, and passes on its error.
func (a *App) LogNotes(notes []string, err error) error {
	for _, note := range notes {
		a.Logf("%s", note)
	}
	return err
}

// PrintJSON writes a result for scripts.
func PrintJSON[T any](a *App, value T) error {
	encoder := json.NewEncoder(a.stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// pipeWidth stands in for the width of a file or a pipe.
const pipeWidth = 120

// Width returns the columns of the terminal.
func (a *App) Width() int {
	if file, ok := a.stdout.w.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			return width
		}
	}
	return pipeWidth
}
