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

// Reach returns the way from the folder to a file, with slashes, so that the two can move together.
func (d Dir) Reach(file string) string {
	way, err := filepath.Rel(realPath(string(d)), realPath(file))
	if err != nil {
		way = realPath(file) // They are on different drives.
	}
	return filepath.ToSlash(way)
}

// Follow returns the path at the end of a way that Reach gave.
func (d Dir) Follow(way string) string {
	if filepath.IsAbs(way) {
		return way
	}
	return filepath.Join(realPath(string(d)), way)
}

// realPath is absolute and has no links, even if its end does not exist yet.
func realPath(path string) string {
	path, _ = filepath.Abs(path) // Without a working folder, nothing can be read or written anyway.
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}
