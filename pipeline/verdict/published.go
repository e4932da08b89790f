package verdict

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"phaselab/internal/sheet"
)

// A Sheet is a file of rows and columns, however it was saved.
type Sheet = sheet.Sheet

// Published is the files of the numbers that papers print or plot. They are for checks and
// for overlays in figures: nothing is computed from them.
type Published struct {
	Shipped fs.FS
	// Dir, if set, holds files that take the place of the shipped ones of the same names.
	Dir string
}

// Replaced reports whether Dir has a file in place of the shipped one.
func (p Published) Replaced(shipped string) bool {
	if p.Dir == "" {
		return false
	}
	_, err := os.Stat(filepath.Join(p.Dir, path.Base(shipped)))
	return !errors.Is(err, fs.ErrNotExist)
}

// Open reads one file, given its path among the shipped ones.
func (p Published) Open(shipped string) (*Sheet, error) {
	if p.Replaced(shipped) {
		return sheet.Read(filepath.Join(p.Dir, path.Base(shipped)))
	}
	data, err := fs.ReadFile(p.Shipped, shipped)
	if err != nil {
		return nil, err
	}
	return sheet.Parse(path.Base(shipped), data)
}
