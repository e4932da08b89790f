// Package tablefile finds the tables in a file: a workbook, separated text, Markdown, text pasted from a page, or LaTeX.
package tablefile

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"phaselab/internal/fault"
	"phaselab/internal/grid"
	"phaselab/internal/latex"
	"phaselab/internal/lazy"
	"phaselab/internal/numeral"
	"phaselab/internal/sheet"
)

// A File is the tables of a file, in their order.
type File struct {
	Name   string
	Tables []grid.Grid
	Notes  []string // sentences that the user must see
}

// Read reads the file at path, which may be a pipe.
func Read(path string) (File, error) {
	data, err := readBytes(path)
	if err != nil {
		return File{}, fault.Input("%w", err)
	}
	return Parse(path, data)
}

// Parse reads a file's bytes. LaTeX is known by the name's ending, and the rest by their content.
func Parse(name string, data []byte) (File, error) {
	if sheet.IsWorkbook(data) {
		return readWorkbook(name, data)
	}
	text, err := decode(name, data)
	if err != nil {
		return File{}, err
	}
	file := File{Name: name}
	switch ending := strings.ToLower(filepath.Ext(name)); {
	case slices.Contains([]string{".tex", ".ltx", ".latex"}, ending):
		return readLaTeX(name, text)
	case ending == ".csv" || ending == ".tsv":
	case ruledLine().MatchString(text):
		file.Tables = markdown(name, text)
	case laTeXRows().MatchString(text):
		return readLaTeX(name, text)
	}
	if file.Tables == nil {
		file.Tables, err = plainTables(name, text)
	}
	return file, err
}

var laTeXRows = lazy.Regexp(`(?m)\\begin\{(tabular|longtable|document)|&.*\\\\|^[^,;\t\n]* & [^,;\t\n]*\d\$? *$`)

func readBytes(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, latex.MaxBytes+1))
	if len(data) > latex.MaxBytes {
		return nil, fault.Input("%s is too large: the limit is %d MB", path, latex.MaxBytes>>20)
	}
	return data, err
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func decode(name string, data []byte) (string, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || slices.Contains(data, 0) {
		return "", fault.Input("%s is not text or an .xlsx workbook: from a PDF, paste the table into a text file", name)
	}
	return lineEnds.Replace(string(data)), nil
}

func readLaTeX(name, text string) (File, error) {
	manuscript, err := latex.Read(name, text, func(path string) (string, error) {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() { // A pipe or a device might never end.
			return "", fs.ErrNotExist
		}
		data, err := readBytes(path)
		if err != nil {
			return "", err
		}
		return decode(path, data)
	})
	return File{name, manuscript.Tables, manuscript.Notes}, err
}

func readWorkbook(name string, data []byte) (File, error) {
	sheets, err := sheet.ParseWorkbook(name, data, grid.MaxCells)
	file := File{Name: name}
	for _, s := range sheets {
		table := fromSheet(s)
		table.Labels = []string{s.Tab}
		file.Tables, file.Notes = append(file.Tables, table), append(file.Notes, s.Notes...)
	}
	return file, err
}

// plainTables reads text as separated, unless more numbers come of reading it as set out with spaces.
func plainTables(name, text string) ([]grid.Grid, error) {
	s, err := sheet.Parse(name, []byte(text))
	if err != nil {
		return nil, err
	}
	separated := []grid.Grid{fromSheet(s)}
	if separated[0].Err != nil {
		return nil, separated[0].Err
	}
	if !strings.Contains(text, " ") || strings.Contains(text, "\t") && separated[0].Width() > 1 {
		return separated, nil
	}
	if words := countWords(text); words > grid.MaxCells && separated[0].Width() > 1 {
		return separated, nil
	} else if words > grid.MaxCells {
		return nil, fault.Input("%s has more than %d words: save so large a table as CSV", name, grid.MaxCells)
	}
	if spaced := pasted(name, text); !isMostlySeparated(text) || countNumbers(spaced) > countNumbers(separated) {
		return spaced, nil
	}
	return separated, nil
}

func isMostlySeparated(text string) bool {
	surplus := 0
	for line := range strings.Lines(text) {
		if strings.ContainsAny(line, `,;|"`) {
			surplus++
		} else if strings.ContainsAny(line, "0123456789") {
			surplus--
		}
	}
	return surplus > 0
}

func countWords(text string) (count int) {
	for range strings.FieldsSeq(text) {
		count++
	}
	return count
}

func countNumbers(tables []grid.Grid) (count int) {
	for _, table := range tables {
		for _, row := range table.Rows {
			for _, cell := range row.Cells {
				if numeral.English.Read(cell.Text).Kind == numeral.Readable {
					count++
				}
			}
		}
	}
	return count
}

func fromSheet(s *sheet.Sheet) grid.Grid {
	table := grid.Grid{Place: grid.Place{File: s.Name, Line: 1}, Separated: true}
	cells := 0
	for _, row := range s.Rows {
		cells += len(row.Cells)
		if cells > grid.MaxCells {
			table.Err = fault.Input("%s: %w", s.Name, grid.ErrTooLarge)
			return table
		}
		table.Rows = append(table.Rows, newRow(grid.Place{File: s.Name, Line: row.Line}, row.Cells))
	}
	// R writes no heading over the names of rows, and a pasted table may lose that empty cell.
	if rows := table.Rows; s.Tab == "" && len(rows) > 1 && len(rows[0].Cells) == len(rows[1].Cells)-1 && len(rows[0].Cells) > 1 &&
		numeral.English.Read(rows[0].Cells[1].Text).Kind == numeral.Words {
		rows[0].Cells = slices.Insert(rows[0].Cells, 0, grid.Cell{Place: rows[0].Cells[0].Place})
	}
	return table
}

func newRow(place grid.Place, texts []string) grid.Row {
	row := grid.Row{Cells: make([]grid.Cell, len(texts))}
	for j, text := range texts {
		row.Cells[j] = grid.Cell{Text: unmarked(text), Place: place}
	}
	return row
}
