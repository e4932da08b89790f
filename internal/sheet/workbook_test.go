package sheet

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func TestWorkbook(t *testing.T) {
	book := excelize.NewFile()
	errs := []error{book.SetCellValue("Sheet1", "A1", "A cover page")}
	styles := []excelize.Style{{NumFmt: 2}, {NumFmt: 14}, {CustomNumFmt: new("d mmm yy h:mm")}, {CustomNumFmt: new(`[Red]0.0 "days"`)}, {NumFmt: 20}}
	addTab := func(tab string) string {
		_, err := book.NewSheet(tab)
		errs = append(errs, err)
		for _, line := range []string{"2", "3", "5"} {
			errs = append(errs, book.SetSheetRow(tab, "A"+line, &[]float64{1, 45322, 45322.5, 1234.567, 0.25}))
		}
		errs = append(errs, book.SetCellDefault(tab, "A5", "0.12345678901234568"))
		for j, style := range styles {
			id, err := book.NewStyle(&style)
			errs = append(errs, err, book.SetColStyle(tab, string(rune('A'+j)), id))
		}
		path := filepath.Join(t.TempDir(), "book.xlsx")
		if err := errors.Join(append(errs, book.SaveAs(path))...); err != nil {
			t.Fatal(err)
		}
		return path
	}

	s, err := Read(addTab("Data"))
	if err != nil {
		t.Fatal(err)
	}
	want := []string{"0.12345678901234568", "2024-01-31", "2024-01-31 12:00:00", "1234.567", "06:00:00"}
	if last := s.Rows[len(s.Rows)-1]; s.Tab != "Data" || last.Line != 5 || !slices.Equal(last.Cells, want) {
		t.Errorf("sheet %s ends with %v, want line 5 of Data: %v", s.Tab, last, want)
	}

	path := addTab("More")
	if _, err := Read(path); err == nil || !strings.Contains(err.Error(), `["Data" "More"] all hold numbers`) {
		t.Errorf("two sheets of data: %v", err)
	}
	for _, tab := range []string{"more", "3"} {
		if s, err := ReadPart(path, tab, allRows); err != nil || s.Tab != "More" {
			t.Errorf("sheet %s: %v, %v", tab, s, err)
		}
	}
}
