package tables

import (
	"bytes"
	"encoding/csv"
	"strconv"
	"strings"
)

// CSV returns the table with one line for each cell: row,column,value,std,se.
func (t *Table) CSV() []byte {
	lines := [][]string{{"row", "column", "value", "std", "se"}}
	for _, row := range t.Rows {
		for j, cell := range row.Cells {
			if cell.Filled() {
				lines = append(lines, []string{row.Name, t.Columns[j].Name, cell.Value.String(), cell.Std.String(), cell.SE.String()})
			}
		}
	}
	return EncodeCSV(lines)
}

// EncodeCSV writes lines as CSV in which no field is a formula.
func EncodeCSV(lines [][]string) []byte {
	var out bytes.Buffer
	w := csv.NewWriter(&out)
	var fields []string
	for _, line := range lines {
		fields = fields[:0]
		for _, field := range line {
			fields = append(fields, Inert(field))
		}
		_ = w.Write(fields) // Writing to memory cannot fail.
	}
	w.Flush()
	return out.Bytes()
}

// Inert puts an apostrophe before text that a spreadsheet would run as a formula. Numbers are left alone.
func Inert(field string) string {
	trimmed := strings.TrimSpace(field)
	if len(trimmed) < 2 || !strings.ContainsRune("=+-@", rune(trimmed[0])) {
		return field
	}
	if _, err := strconv.ParseFloat(strings.ReplaceAll(trimmed, ",", "."), 64); err == nil {
		return field
	}
	return "'" + field
}
