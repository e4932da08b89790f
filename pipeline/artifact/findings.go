package artifact

import (
	"fmt"
	"strings"

	"phaselab/pipeline/artifact/provenance"
	"phaselab/pipeline/verdict"
	"phaselab/tables"
)

// printFindings shows each output, with every judged cell beside the other side's value.
func (a *App) printFindings(records []provenance.Record, findings []verdict.Finding) {
	for _, record := range records {
		a.Printf("%s: %s (%s)\n", record.Name, tables.Printable(record.Title), record.Settings())
		if record.Table != nil {
			a.printTable(record.Table, verdict.ByCell(findings, record.Name))
		}
		var points []verdict.Finding
		for _, f := range findings {
			switch {
			case f.Output != record.Name:
			case f.Point:
				points = append(points, f)
			case f.Claim != "":
				a.Prose(2, "%s: %s", outcome(f), f.Theirs)
				a.Prose(6, "%s", f.Ours)
			}
		}
		if len(points) > 0 {
			a.Printf("  %d points: %s\n", len(points), verdict.Tally(points))
		}
		a.Printf("\n")
	}
	if applied := verdict.Applied(findings); len(applied) > 0 {
		a.Printf("Corrections\n")
		for _, correction := range applied {
			a.Prose(2, "%s: %s", correction.Name, correction.Text)
		}
		a.Printf("\n")
	}
	for _, f := range findings {
		switch {
		case f.Verdict != verdict.Different:
		case f.Claim != "":
			a.Printf("different: %s: %s\n", f.Name(), f.Theirs)
		default:
			a.Printf("different: %s: rerun %s, %s %s\n", tables.Printable(f.Name()), f.Ours, f.Side(), f.Theirs)
		}
	}
}

func (a *App) printTally(findings []verdict.Finding) {
	if len(findings) > 0 {
		a.Printf("%d compared: %s\n", len(findings), verdict.Tally(findings))
	}
}

func (a *App) printTable(t *tables.Table, judged map[verdict.CellName]verdict.Finding) {
	if len(judged) == 0 {
		a.Printf("%s", t.Text(a.Width()))
	} else {
		a.Printf("%s", sideBySide(t, judged))
	}
	for _, note := range t.CellNotes() {
		a.Prose(2, "%s", note)
	}
}

func sideBySide(t *tables.Table, judged map[verdict.CellName]verdict.Finding) string {
	lines := [][]string{{"", t.Corner, "rerun", "", "z", "verdict"}}
	for _, row := range t.Rows {
		for j, column := range t.Columns {
			line := []string{row.Label, column.Label, row.Cells[j].Text(row.Decimals), "", "", ""}
			if f, ok := judged[verdict.CellName{Row: row.Name, Column: column.Name}]; ok {
				lines[0][3], line[3], line[5] = f.Side(), f.Theirs, outcome(f)
				if f.Z.Given() {
					line[4] = fmt.Sprintf("%+.1f", f.Z)
				}
			}
			if line[2] != "" {
				lines = append(lines, line)
			}
		}
	}
	return tables.Align(lines)
}

func outcome(f verdict.Finding) string {
	var reasons []string
	for _, correction := range f.Corrections {
		reasons = append(reasons, correction.Name)
	}
	if f.Detail != "" {
		reasons = append(reasons, f.Detail)
	}
	if len(reasons) == 0 {
		return string(f.Verdict)
	}
	return fmt.Sprintf("%s (%s)", f.Verdict, strings.Join(reasons, ", "))
}
