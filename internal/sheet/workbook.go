package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/xuri/excelize/v2"

	"phaselab/internal/fault"
)

// A workbook's values come from excelize. Its row reader passes over damage in silence
// and hides what kind of cell gave a value, so a worksheet is also inspected as XML.
type workbook struct {
	*archive
	open   func() (*excelize.File, error) // unpacks everything, so it is put off until needed
	opened *excelize.File
}

// parseWorkbook reads one worksheet. Numbers come as stored, whatever their display format, and dates and times as ISO text.
func parseWorkbook(name string, r io.Reader, want string, maxRows int) (*Sheet, error) {
	w, err := newWorkbook(r)
	if err != nil {
		return nil, fault.Input("%s: not a readable .xlsx workbook: %w", name, err)
	}
	defer w.close()
	tab, err := w.chooseTab(want)
	if err != nil {
		return nil, fault.Input("%s: %w", name, err)
	}
	s := &Sheet{Name: name, Tab: tab.Name}
	if err := w.read(s, tab, maxRows); err != nil {
		return nil, fault.Input("%s, sheet %q: %w", name, tab.Name, err)
	}
	return s, nil
}

func newWorkbook(r io.Reader) (*workbook, error) {
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	w := &workbook{}
	w.archive, err = openArchive(data)
	w.open = sync.OnceValues(func() (book *excelize.File, err error) {
		w.opened, err = excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxUnpackedBytes})
		return w.opened, err
	})
	return w, err
}

func (w *workbook) close() {
	if w.opened != nil {
		_ = w.opened.Close() // It only removes temporary files.
	}
}

// chooseTab returns the wanted worksheet, or else the only visible one that holds a table.
func (w *workbook) chooseTab(want string) (tab, error) {
	if len(w.Tabs) == 0 {
		return tab{}, errors.New("not an .xlsx workbook: it has no sheets")
	}
	if want != "" {
		if i := slices.IndexFunc(w.Tabs, func(t tab) bool { return strings.EqualFold(t.Name, want) }); i >= 0 {
			return w.Tabs[i], nil
		}
		if i, err := strconv.Atoi(want); err == nil && 1 <= i && i <= len(w.Tabs) {
			return w.Tabs[i-1], nil
		}
		return tab{}, fmt.Errorf("no sheet %q among %q", want, w.Tabs)
	}
	candidates := slices.DeleteFunc(slices.Clone(w.Tabs), func(t tab) bool { return len(w.Tabs) == 1 || !w.holdsTable(t) })
	switch len(candidates) {
	case 0:
		return w.Tabs[0], nil
	case 1:
		return candidates[0], nil
	}
	return tab{}, fmt.Errorf("the sheets %q all hold numbers: choose with --sheet", candidates)
}

// holdsTable tells data from a cover page or notes, by a few rows with numbers near the top.
// A sheet whose top cannot be read may hold one too, and must not be passed over for another.
func (w *workbook) holdsTable(t tab) bool {
	const leastRows = 3
	if t.isHidden() {
		return false
	}
	found, err := w.inspect(t, sampleRows)
	if err != nil {
		return true
	}
	rows, _ := w.values(t, sampleRows, stored) // A chart has no rows.
	rows = slices.DeleteFunc(rows, func(row Row) bool {
		return !slices.ContainsFunc(row.Cells, func(cell string) bool {
			_, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
			return err == nil
		})
	})
	return len(rows)+len(found.uncalculated) >= leastRows
}

func (w *workbook) read(s *Sheet, t tab, maxRows int) error {
	if err := w.checkSize(t, maxRows); err != nil {
		return err
	}
	found, err := w.inspect(t, allRows)
	if err != nil {
		return err
	}
	if len(found.uncalculated) > 0 {
		return fmt.Errorf("the formula in %s has no stored value: open the file in a spreadsheet program, recalculate and save it", found.uncalculated[0])
	}
	if err := w.checkStrings(found.strings); err != nil {
		return err
	}
	s.Rows, err = w.values(t, maxRows+otherRows, stored)
	if err != nil {
		return err
	}
	if len(s.Rows) == maxRows+otherRows {
		return tooManyRows(maxRows)
	}
	s.Notes = found.notes(s)
	w.interpret(s, found)
	return nil
}

// The two ways to read a cell.
var stored, formatted = excelize.Options{RawCellValue: true}, excelize.Options{}

// values reads up to limit rows.
func (w *workbook) values(t tab, limit int, options excelize.Options) ([]Row, error) {
	book, err := w.open()
	if err != nil {
		return nil, err
	}
	reader, err := book.Rows(t.Name)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	var rows []Row
	for line := 1; len(rows) < limit && reader.Next(); line++ {
		cells, err := reader.Columns(options)
		if err != nil {
			return nil, err
		}
		if hasContent(cells) {
			rows = append(rows, Row{line, slices.Clone(cells)}) // The copy has no spare capacity.
		}
	}
	return rows, reader.Error()
}

// interpret spells dates and times, and finds the decimal mark of the numbers that are stored as text.
// The others always have a point, whatever their author saw, so they say nothing about it.
func (w *workbook) interpret(s *Sheet, found inspection) {
	found.eachCell(s.Rows, func(cell *string, kind cellKind) {
		if kind == textCell {
			s.decimal |= s.decimal.shownBy(*cell)
		}
	})
	found.eachCell(s.Rows, func(cell *string, kind cellKind) {
		switch {
		case kind == dateCell || kind == timeCell:
			*cell = spellTime(*cell, kind, w.Properties.Date1904)
		case kind == numberCell && s.decimal == comma && strings.Contains(*cell, ".") && readings(*cell) == point|comma:
			*cell = fourDecimals(*cell)
		}
	})
}

// fourDecimals turns 1.234 into 1.2340, whose point cannot be taken for a thousands separator.
func fourDecimals(number string) string {
	end := strings.LastIndex(number, ".") + len(".234")
	return number[:end] + "0" + number[end:]
}
