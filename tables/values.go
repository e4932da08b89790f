package tables

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"phaselab/internal/script"
)

// lookupMacros may be read twice, so that one paper can cite two results folders.
//
//go:embed lookup.tex
var lookupMacros string

// Lookup returns values.tex: the lookup macro, then the Values of each table.
func Lookup(values [][]byte) []byte {
	return slices.Concat(append([][]byte{[]byte(lookupMacros)}, values...)...)
}

// Values defines every cell under the experiment's name, with the digits that the table prints.
// The names of rows and columns must hold no %, #, backslash or brace.
func (t *Table) Values(name string) []byte {
	var out []byte
	for _, row := range t.Rows {
		for j, cell := range row.Cells {
			define := func(part, text string) {
				if text != "" {
					out = fmt.Appendf(out, "\\phaselabdefine{%s/%s/%s/%s}{%s}%%\n", name, row.Name, t.Columns[j].Name, part, citedLaTeX(text))
				}
			}
			value, spread := cell.parts(row.Decimals)
			define("value", value)
			if spread == "" && cell.Std != 0 && cell.SE != 0 {
				continue
			}
			define("pm", cell.Text(row.Decimals))
			if cell.Std == 0 {
				define("std", "0")
			} else if cell.Std.Given() {
				define("std", spread)
			}
			if cell.SE == 0 {
				define("se", "0")
			}
			_, se := Cell{Value: cell.Value, Std: Absent(), SE: cell.SE}.parts(0)
			define("se", se)
		}
	}
	return out
}

var bookmarkSymbols = strings.NewReplacer("×10", "e", "±", `\textpm{}`, "∞", "infinity", "−", "-")

// citedLaTeX is numberLaTeX with a second form for PDF bookmarks, which would show 10⁶ as 106.
func citedLaTeX(text string) string {
	var flat strings.Builder
	for _, run := range script.Runs(text) {
		flat.WriteString(run.Text)
	}
	if plain := bookmarkSymbols.Replace(flat.String()); plain != text {
		return `\phaselabforms{` + numberLaTeX(text) + "}{" + plain + "}"
	}
	return numberLaTeX(text)
}
