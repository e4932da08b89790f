package sheet

import (
	"archive/zip"
	"bytes"
	"slices"
	"strings"
	"testing"
)

// A rawBook is a workbook's XML, as programs other than a spreadsheet write it.
type rawBook struct{ rows, columns, workbook, text, secondRows string }

func (b rawBook) read(t *testing.T, maxRows int) (*Sheet, error) {
	t.Helper()
	const (
		schemas = "http://schemas.openxmlformats.org/"
		space   = ` xmlns="` + schemas + `spreadsheetml/2006/main" xmlns:r="` + schemas + `officeDocument/2006/relationships"`
	)
	links := func(typesAndTargets ...string) string {
		text := `<Relationships xmlns="` + schemas + `package/2006/relationships">`
		for pair := range slices.Chunk(typesAndTargets, 2) {
			text += `<Relationship Id="` + pair[1] + `" Type="` + schemas + `officeDocument/2006/relationships/` + pair[0] + `" Target="` + pair[1] + `"/>`
		}
		return text + "</Relationships>"
	}
	tabs := `<sheet name="S" sheetId="1" r:id="worksheets/sheet1.xml"/>`
	if b.secondRows != "" {
		tabs += `<sheet name="T" sheetId="2" r:id="/xl/worksheets/sheet2.xml"/>`
	}
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for name, text := range map[string]string{
		"_rels/.rels": links("officeDocument", "xl/workbook.xml"),
		"xl/_rels/workbook.xml.rels": links("worksheet", "worksheets/sheet1.xml", "worksheet", "/xl/worksheets/sheet2.xml",
			"styles", "styles.xml", "sharedStrings", "sharedStrings.xml"),
		"xl/workbook.xml":          "<workbook" + space + ">" + b.workbook + "<sheets>" + tabs + "</sheets></workbook>",
		"xl/worksheets/sheet1.xml": "<worksheet" + space + "><cols>" + b.columns + "</cols><sheetData>" + b.rows + "</sheetData></worksheet>",
		"xl/worksheets/sheet2.xml": "<worksheet" + space + "><sheetData>" + b.secondRows + "</sheetData></worksheet>",
		"xl/sharedStrings.xml":     "<sst" + space + ">" + b.text + "</sst>",
		"xl/styles.xml": "<styleSheet" + space + `><numFmts><numFmt numFmtId="164" formatCode="[Red][mm]"/></numFmts><cellXfs>` +
			`<xf numFmtId="0"/><xf numFmtId="22"/><xf numFmtId="21"/><xf numFmtId="46"/><xf numFmtId="47"/><xf numFmtId="164"/></cellXfs></styleSheet>`,
	} {
		part, err := w.Create(name)
		if err == nil {
			_, err = part.Write([]byte(text))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return parseWorkbook("f", &packed, "", maxRows)
}

func row(cells ...string) string { return "<row>" + strings.Join(cells, "") + "</row>" }
func number(value string) string { return "<c><v>" + value + "</v></c>" }
func text(value string) string   { return `<c t="inlineStr"><is><t>` + value + "</t></is></c>" }

func TestWorkbooksThatWouldBeMisreadAreRefused(t *testing.T) {
	good := strings.Repeat(row(number("1")), 3)
	for _, c := range []struct {
		book rawBook
		want string
	}{
		{rawBook{rows: good + row(text("R & D")) + good}, "damaged in row 4"},
		{rawBook{rows: good + "<row><c><v>1</c></row>" + good}, "damaged in row 4"},
		{rawBook{rows: good + `<row r="2"><c><v>1</v></c></row>`}, "out of order"},
		{rawBook{rows: row(`<c r="B1"><v>1</v></c><c r="A1"><v>2</v></c>`)}, "out of order"},
		{rawBook{rows: row(`<c s="x"><v>1</v></c>`)}, "damaged in row 1"},
		{rawBook{rows: row(`<c t="s"><v>1</v></c>`), text: "<si><t>2</t></si>"}, "damaged in its text"},
		{rawBook{rows: good + row("<c><f>1/2</f><v></v></c>")}, "formula in A4 has no stored value: open the file"},
		{rawBook{rows: good + row(`<c t="str"><f>1/2</f></c>`)}, "formula in A4"},
		{rawBook{rows: row("<c><f>1/2</f><v>0</v></c>"), workbook: `<calcPr fullCalcOnLoad="1"/>`}, "formula in A1"},
		{rawBook{rows: good, secondRows: strings.Repeat(row("<c><f>1/2</f></c>"), 3)}, "choose with --sheet"},
		// The damage is never reached.
		{rawBook{rows: row(text("R & D")) + strings.Repeat(good, 100)}, "the limit is 50 rows"},
	} {
		if s, err := c.book.read(t, 50); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.200s gives %v, %v; want %q", c.book.rows, s, err, c.want)
		}
	}
}

func TestFormulasGiveTheirStoredValues(t *testing.T) {
	empty := strings.Repeat(row(`<c t="str"><f>""</f><v></v></c>`), 200)
	s, err := rawBook{rows: row("<c><f>1-1</f><v>0</v></c>") + empty}.read(t, 50)
	if err != nil || len(s.Rows) != 1 || s.Rows[0].Cell(0) != "0" {
		t.Errorf("got %v, %v", s, err)
	}
}

func TestDatesAndDurations(t *testing.T) {
	for _, c := range []struct{ style, days, workbook, want string }{
		{"3", "1.5", "", "36:00:00"},
		{"3", "-0.25", "", "-06:00:00"},
		{"3", "400", `<workbookPr date1904="1"/>`, "9600:00:00"},
		{"4", "0.000712", "", "00:01:01.5168"},
		{"5", "0.0625", "", "01:30:00"},
		{"2", "0.333333333333333", "", "08:00:00"},
		{"2", "45322.5", "", "2024-01-31 12:00:00"},
		{"1", "45322.5000028935", "", "2024-01-31 12:00:00.25"},
		{"1", "45322.9999999999", "", "2024-02-01"},
		{"1", "1", "", "1900-01-01"},
		{"1", "61", "", "1900-03-01"},
		{"1", "43860", `<workbookPr date1904="true"/>`, "2024-01-31"},
		{"1", "1e300", "", "1e300"},
	} {
		s, err := rawBook{rows: row(`<c s="` + c.style + `"><v>` + c.days + "</v></c>"), workbook: c.workbook}.read(t, allRows)
		if err != nil || s.Rows[0].Cell(0) != c.want {
			t.Errorf("%+v: got %v, %v", c, s, err)
		}
	}
}

func TestOnlyTextShowsAWorkbooksDecimalMark(t *testing.T) {
	doubtful := row(text("1,234"), text("1.234"), number("1.234"), number("0.5"), number("1.234E-5"))
	for evidence, want := range map[string][]float64{
		"0,5": {1.234, 1234, 1.234, 0.5, 1.234e-5},
		"0.5": {1234, 1.234, 1.234, 0.5, 1.234e-5},
		"a":   {1.234, 1.234, 0.5, 1.234e-5}, // The first is refused.
	} {
		s, err := rawBook{rows: doubtful + row(text(evidence))}.read(t, allRows)
		if err != nil {
			t.Fatal(err)
		}
		var got []float64
		for _, cell := range s.Rows[0].Cells {
			if v, err := s.Number(cell); err == nil {
				got = append(got, v)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("beside %s: got %v, want %v", evidence, got, want)
		}
	}
}

func TestHiddenDataIsKeptAndNamed(t *testing.T) {
	hidden := `<row hidden="1">` + number("2") + number("3") + "</row>"
	s, err := rawBook{rows: row(number("1")) + hidden + `<row hidden="1"/>` + hidden, columns: `<col min="2" max="9" hidden="true"/>`}.read(t, allRows)
	want := []string{"2 hidden or filtered rows are read too, from row 2", "1 hidden column is read too: column B"}
	if err != nil || len(s.Rows) != 3 || !slices.Equal(s.Notes, want) {
		t.Errorf("got %+v, %v", s, err)
	}
}
