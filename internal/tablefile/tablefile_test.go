package tablefile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

// describe gives a line for each table.
func describe(file File) string {
	var tables []string
	for _, table := range file.Tables {
		tables = append(tables, strings.TrimSpace(strings.Join(table.Labels, "")+table.Caption+" "+table.String()))
	}
	return strings.Join(tables, "\n")
}

func TestFormatsAreKnownByTheirContent(t *testing.T) {
	for _, c := range [][2]string{
		{"\ufeffm,a\r\nx,\"1,5\"\r\n", "m|a;x|1,5"},
		{"\"a\",\"b\"\n\"x\",1,2\n", "|a|b;x|1|2"},
		{"m\ta\n<b>x</b>\t$1.2 \\pm 0.3$\ny\t$5 ± $1", "m|a;x|1.2 ± 0.3;y|$5 ± $1"},
		{"# One\na | b\n--|--\n`x\\|y` | **1**[^1]\n\nwords | no table\n\n<!--\n|a|b|\n-->\nTable 2: Two\n\n| a_b | [c](u) |\n|-|-|\n| ~~1~~ 2 | 3* |", "One a|b;x|y|1\nTable 2: Two a_b|c;2|3*"},
		{"|m|a|\n|-|-|\n|x|1|\n<!-- |old|9| -->\n|y|2|\n\n|z|3|\n\n|n|b|\n|-|-|\n|w|4|\n\nwords\n\n|v|5|", "m|a;x|1;y|2;z|3\nn|b;w|4\nv|5"},
		{"┌───┬───┐\n│ m │ a │\n├───┼───┤\n│ x │ 1 │\n└───┴───┘", "m|a;x|1"},
		{"Table 1: at n = 500\nm top five\nNet 50 1.2 ± 0.3 1,234 (5)\nTwo words − < 0.1\nWe ran it at 0.5 of the usual rate for ever", "Table 1: at n = 500 m||top|five;Net|50|1.2 ± 0.3|1,234 (5);Two words||−|< 0.1;We ran it at 0.5 of the usual rate for ever"},
		{"          Std. Error      t\nNet 50     1.2  ± 3\nLong name              -4.5 **\nNote: 0.05", "|Std. Error|t;Net 50|1.2 ± 3|;Long name||-4.5 **;Note: 0.05"},
		{"Words about it.\n\\begin{tabular}{ll} a & 1 \\end{tabular}", "a|1"},
		{"a & 1\nb & 2", "a|1;b|2"},
		{"m,a\nR & D,1\n", "m|a;R & D|1"},
	} {
		if file, err := Parse("file", []byte(c[0])); err != nil || describe(file) != c[1] {
			t.Errorf("%q:\n%q, %v\n%q is wanted", c[0], describe(file), err, c[1])
		}
	}
}

func TestAWorkbookKeepsTheZerosThatItShows(t *testing.T) {
	book := excelize.NewFile()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	_, err := book.NewSheet("other")
	must(err)
	must(book.SetSheetRow("other", "A1", &[]any{"y", 1}))
	must(book.SetSheetRow("Sheet1", "A1", &[]any{0.5, 0.5312, 0.53, 1234.5, 0.5}))
	const twoDecimals, grouped, percent = 2, 4, 10 // built-in formats
	for j, format := range []int{twoDecimals, twoDecimals, percent, grouped} {
		style, err := book.NewStyle(&excelize.Style{NumFmt: format})
		must(err)
		must(book.SetCellStyle("Sheet1", fmt.Sprintf("%c1", 'A'+j), fmt.Sprintf("%c1", 'A'+j), style))
	}
	data, err := book.WriteToBuffer()
	must(err)
	if file, err := Parse("book.xlsx", data.Bytes()); err != nil || describe(file) != "Sheet1 0.50|0.5312|53.00%|1234.50|0.5\nother y|1" {
		t.Errorf("%q, %v", describe(file), err)
	}
}
