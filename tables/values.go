package tables

import (
	"fmt"
	"slices"
)

// lookupMacros may be read twice, so that one paper can cite two results folders.
const lookupMacros = `% Written by phaselab. \input this file, then cite a cell as \result{table1}{S}{20}.
% The keys are the experiment, row and column of its CSV. \result[std], [se] and [pm]
% give the standard deviation, the standard error, and the value with its spread.
\providecommand*{\phaselabdefine}[2]{\expandafter\gdef\csname phaselab:\detokenize{#1}\endcsname{#2}}
\providecommand*{\phaselablookup}[4][value]{%
  \ifcsname phaselab:\detokenize{#2/#3/#4/#1}\endcsname
    \csname phaselab:\detokenize{#2/#3/#4/#1}\endcsname
  \else
    \PackageError{phaselab}{No #1 for \detokenize{#2, row #3, column #4}}{See the CSV of that experiment for its keys.}%
  \fi}
\providecommand*{\result}{\phaselablookup}
`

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
					out = fmt.Appendf(out, "\\phaselabdefine{%s/%s/%s/%s}{%s}%%\n", name, row.Name, t.Columns[j].Name, part, numberLaTeX(text))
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
