package tables

import (
	"bytes"
	"fmt"
	"strings"
)

// LaTeX returns a booktabs tabular. A table wider than Fold is printed in bands.
func (t *Table) LaTeX() []byte {
	width := len(t.Columns)
	if t.Fold > 0 {
		width = min(width, t.Fold)
	}
	var out []byte
	out = fmt.Appendf(out, "\\begin{tabular}{@{}l*{%d}{c}@{}}\n\\toprule\n", width)
	line := func(head string, first int, text func(j int) string) {
		if strings.HasPrefix(head, "[") || strings.HasPrefix(head, "*") || strings.HasPrefix(head, "(") {
			head = "{}" + head // Or the rule or line break before it would take it as an option.
		}
		out = append(out, head...)
		for j := first; j < min(first+width, len(t.Columns)); j++ {
			out = append(append(out, " & "...), text(j)...)
		}
		out = append(out, " \\\\\n"...)
	}
	for first := 0; first < len(t.Columns); first += width {
		if first > 0 {
			out = append(out, "\\midrule\n"...)
		}
		line(symbol(t.Corner), first, func(j int) string { return EscapeLaTeX(t.Columns[j].Label) })
		for i, row := range t.Rows {
			if i == 0 || row.Rule {
				out = append(out, "\\midrule\n"...)
			}
			line(EscapeLaTeX(row.Label), first, func(j int) string { return numberLaTeX(row.Cells[j].Text(row.Decimals)) })
		}
	}
	return append(out, "\\bottomrule\n\\end{tabular}\n"...)
}

// Float returns the tabular in a table environment, with its caption and notes, shrunk if it
// is wider than the text. It needs the booktabs and graphicx packages.
func (t *Table) Float(name, caption string, notes []string) []byte {
	out := fmt.Appendf(nil, "\\begin{table}[htbp]\n\\centering\n\\caption{%s}\n\\label{tab:%s}\n\\smallskip\n\\small\n", EscapeLaTeX(caption), name)
	if manyColumns := 8; t.Fold == 0 && len(t.Columns) > manyColumns {
		out = append(out, "\\setlength{\\tabcolsep}{3pt}\n"...)
	}
	out = append(out, "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n"...)
	out = append(append(out, bytes.TrimSpace(t.LaTeX())...), "}\n"...)
	if notes = append(t.CellNotes(), notes...); len(notes) > 0 {
		out = fmt.Appendf(out, "\\par\\smallskip\n\\parbox{\\linewidth}{\\footnotesize %s}\n", EscapeLaTeX(strings.Join(notes, " ")))
	}
	return append(out, "\\end{table}\n"...)
}

// symbol sets a one-letter name as mathematics.
func symbol(name string) string {
	if len(name) == 1 && name[0] >= 'a' && name[0] <= 'z' {
		return "$" + name + "$"
	}
	return EscapeLaTeX(name)
}

// spreadSpacing stands in for the spaces that math mode drops.
var spreadSpacing = strings.NewReplacer(` \pm `, `{\,\pm\,}`, ` [`, `\;[`)

// numberLaTeX sets a cell's text, which holds no user's words.
func numberLaTeX(text string) string {
	if text == "" || text == "none" {
		return text
	}
	return `\ensuremath{` + spreadSpacing.Replace(mathematics(text)) + "}"
}

// FigureFloat returns a figure environment for NAME.pdf, which LaTeX finds through \graphicspath.
func FigureFloat(name, caption string) []byte {
	const layout = "\\begin{figure}[htbp]\n\\centering\n\\includegraphics[width=\\linewidth]{%s.pdf}\n\\caption{%s}\n\\label{fig:%[1]s}\n\\end{figure}\n"
	return fmt.Appendf(nil, layout, name, EscapeLaTeX(caption))
}
