package sheet

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"phaselab/internal/fault"
	"phaselab/internal/lazy"
)

// parseWorkbook reads one worksheet. Numbers come as stored, whatever their display format, and dates as ISO text.
func parseWorkbook(name string, r io.Reader, tab string, limit int) (*Sheet, error) {
	book, err := excelize.OpenReader(r, excelize.Options{UnzipSizeLimit: 2 * maxBytes})
	if err != nil {
		return nil, fault.Input("%s: not a readable .xlsx workbook: %w", name, err)
	}
	defer book.Close()
	if tab, err = chooseTab(book, tab); err != nil {
		return nil, fault.Input("%s: %w", name, err)
	}
	rows, err := readRows(book, tab, limit, excelize.Options{RawCellValue: true})
	if err == nil {
		err = spellDates(book, tab, rows)
	}
	if err != nil {
		return nil, fault.Input("%s, sheet %q: %w", name, tab, err)
	}
	return &Sheet{Name: name, Tab: tab, Rows: rows, decimal: point | findDecimalMark(rows)}, nil
}

// chooseTab returns the wanted worksheet, or else the only visible one that holds a table.
func chooseTab(book *excelize.File, want string) (string, error) {
	tabs := book.GetSheetList()
	if len(tabs) == 0 {
		return "", errors.New("not an .xlsx workbook: it has no sheets")
	}
	if want != "" {
		if i := slices.IndexFunc(tabs, func(tab string) bool { return strings.EqualFold(tab, want) }); i >= 0 {
			return tabs[i], nil
		}
		if i, err := strconv.Atoi(want); err == nil && 1 <= i && i <= len(tabs) {
			return tabs[i-1], nil
		}
		return "", fmt.Errorf("no sheet %q among %q", want, tabs)
	}
	candidates := slices.DeleteFunc(slices.Clone(tabs), func(tab string) bool { return len(tabs) > 1 && !holdsTable(book, tab) })
	switch len(candidates) {
	case 0:
		return tabs[0], nil
	case 1:
		return candidates[0], nil
	}
	return "", fmt.Errorf("the sheets %q all hold numbers: choose with --sheet", candidates)
}

// holdsTable tells data from a cover page or notes, by a few rows with numbers near the top.
func holdsTable(book *excelize.File, tab string) bool {
	visible, _ := book.GetSheetVisible(tab)
	rows, _ := readRows(book, tab, sampleRows, excelize.Options{RawCellValue: true}) // A chart has no rows.
	rows = slices.DeleteFunc(rows, func(row Row) bool {
		return !slices.ContainsFunc(row.Cells, func(cell string) bool {
			_, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
			return err == nil
		})
	})
	return visible && len(rows) >= 3
}

// readRows reads up to limit rows.
func readRows(book *excelize.File, tab string, limit int, options excelize.Options) ([]Row, error) {
	var rows []Row
	err := eachRow(book, tab, options, func(row Row) bool {
		rows = append(rows, Row{row.Line, slices.Clone(row.Cells)}) // The copy has no spare capacity.
		return len(rows) != limit
	})
	return rows, err
}

func eachRow(book *excelize.File, tab string, options excelize.Options, yield func(Row) bool) error {
	reader, err := book.Rows(tab)
	if err != nil {
		return err
	}
	defer reader.Close()
	total := 0
	for line := 1; reader.Next(); line++ {
		cells, err := reader.Columns(options)
		if err != nil {
			return err
		}
		if total += len(cells); total > MaxCells {
			return errTooLarge
		}
		if hasContent(cells) && !yield(Row{line, cells}) {
			break
		}
	}
	return reader.Error()
}

// spellDates replaces the day counts in cells that are formatted as dates. The streaming reader hides
// a cell's format, so the sheet is read again with every date format made ISO and all others dropped.
func spellDates(book *excelize.File, tab string, rows []Row) error {
	if book.Styles == nil || book.Styles.CellXfs == nil {
		return nil
	}
	dated := make([]bool, len(book.Styles.CellXfs.Xf))
	for i, xf := range book.Styles.CellXfs.Xf {
		dated[i] = xf.NumFmtID != nil && isDateFormat(book, *xf.NumFmtID)
	}
	if !slices.Contains(dated, true) {
		return nil
	}
	iso, err := book.NewStyle(&excelize.Style{CustomNumFmt: new("yyyy-mm-dd hh:mm:ss")})
	if err != nil {
		return err
	}
	styles := book.Styles.CellXfs.Xf
	isoFormat := styles[iso].NumFmtID
	for i := range dated {
		if styles[i].NumFmtID = new(-1); dated[i] {
			styles[i].NumFmtID = isoFormat
		}
	}
	return eachRow(book, tab, excelize.Options{}, func(shown Row) bool {
		i, found := slices.BinarySearchFunc(rows, shown.Line, func(row Row, line int) int { return row.Line - line })
		for j, cell := range shown.Cells {
			if found && j < len(rows[i].Cells) && cell != rows[i].Cells[j] && strings.Contains(cell, ":") {
				if strings.HasPrefix(cell, "1899-") || strings.HasPrefix(cell, "1900-01-00") { // a time of day alone
					_, cell, _ = strings.Cut(cell, " ")
				}
				rows[i].Cells[j] = strings.TrimSuffix(cell, " 00:00:00")
			}
		}
		return i < len(rows)
	})
}

var formatLiterals = lazy.Regexp(`(?i)"[^"]*"|[\\_*].|\[[^]]*]|general`)

func isDateFormat(book *excelize.File, id int) bool {
	if custom := book.Styles.NumFmts; custom != nil {
		for _, format := range custom.NumFmt {
			if format.NumFmtID == id {
				return strings.ContainsAny(formatLiterals().ReplaceAllString(format.FormatCode, ""), "ymdhsYMDHS")
			}
		}
	}
	// The built-in formats of ECMA-376, 18.8.30.
	return 14 <= id && id <= 22 || 27 <= id && id <= 36 || 45 <= id && id <= 47 || 50 <= id && id <= 58 || 71 <= id && id <= 81
}
