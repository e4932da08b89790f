// Package outdir writes a program's files into a folder, and never loses a file that it did not write.
package outdir

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"phaselab/internal/fault"
)

// A Dir is the path of an output folder.
type Dir string

func (d Dir) String() string { return string(d) }

// A File is the content of one output file.
type File struct {
	Path string // within the folder, with slashes
	Data []byte
}

// Path returns the place of a file within the folder.
func (d Dir) Path(slashed string) string {
	return filepath.Join(string(d), filepath.FromSlash(slashed))
}

// List returns the names, less the extension, of a subfolder's files that have it. It leaves out edited copies.
func (d Dir) List(folder, extension string) ([]string, error) {
	entries, err := os.ReadDir(d.Path(folder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Input("%w", err)
	}
	var names []string
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), extension); ok && !strings.Contains(name, editedMark) {
			names = append(names, name)
		}
	}
	return names, nil
}

// ReadAll returns the contents of the files that List names.
func (d Dir) ReadAll(folder, extension string) ([][]byte, error) {
	names, err := d.List(folder, extension)
	contents := make([][]byte, len(names))
	for i := 0; i < len(names) && err == nil; i++ {
		contents[i], err = os.ReadFile(d.Path(folder + "/" + names[i] + extension))
	}
	return contents, err
}
