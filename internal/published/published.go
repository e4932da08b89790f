// Package published reads the numbers that the papers print or plot. They are for comparison and
// for overlays: nothing is computed from them.
package published

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"phaselab/internal/fault"
	"phaselab/internal/sheet"
)

// The files.
const (
	ShuffledTables = "shuffled-tables.csv"
	descentFigure1 = "descent-figure1.csv"
	descentFigure4 = "descent-figure4.csv"
)

// A Source is a set of files of published numbers.
type Source struct {
	embedded fs.FS
	dir      string
}

// Embedded returns the files that ship with the program.
func Embedded(files fs.FS) Source { return Source{embedded: files} }

// ReplacedBy lets the files in dir, if it is given, take the place of those with the same names.
func (s Source) ReplacedBy(dir string) (Source, error) {
	s.dir = dir
	if names := []string{ShuffledTables, descentFigure1, descentFigure4}; dir != "" && !slices.ContainsFunc(names, s.replaces) {
		return s, fault.Input("%s holds no file of published numbers: %s", dir, strings.Join(names, ", "))
	}
	return s, nil
}

func (s Source) replaces(name string) bool {
	if s.dir == "" {
		return false
	}
	_, err := os.Stat(filepath.Join(s.dir, name))
	return !errors.Is(err, fs.ErrNotExist)
}

// Open reads one file.
func (s Source) Open(name string) (*sheet.Sheet, error) {
	if s.replaces(name) {
		return sheet.Read(filepath.Join(s.dir, name))
	}
	data, err := fs.ReadFile(s.embedded, name)
	if err != nil {
		return nil, err
	}
	return sheet.Parse(name, data)
}

// A line is a record of a figure's file, with its numeric columns read.
type line struct {
	sheet.Record
	numbers []float64
}

// lines reads a file that has at least one record, and a finite number in each numeric column.
func (s Source) lines(name string, words, numeric []string) ([]line, error) {
	file, err := s.Open(name)
	if err != nil {
		return nil, err
	}
	records, err := file.Records(slices.Concat(words, numeric)...)
	if err != nil {
		return nil, err
	}
	if len(records) == 0 {
		return nil, fault.Input("%s has no numbers under its header", file.Name)
	}
	lines := make([]line, len(records))
	for i, record := range records {
		numbers, err := record.Numbers(numeric...)
		if err != nil {
			return nil, err
		}
		if j := slices.IndexFunc(numbers, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }); j >= 0 {
			return nil, record.Errorf("%s needs a finite number", numeric[j])
		}
		lines[i] = line{record, numbers}
	}
	return lines, nil
}

func (l line) word(column string) string { return strings.ToLower(l.Text(column)) }

func isCount(v float64) bool { return v >= 1 && v <= math.MaxInt32 && v == math.Trunc(v) }
