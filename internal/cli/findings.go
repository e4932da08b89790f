package cli

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"phaselab/internal/provenance"
	"phaselab/internal/verdict"
	"phaselab/tables"
)

// printFindings shows each output, with every judged cell beside the other side's value.
func (a *app) printFindings(records []provenance.Record, findings []verdict.Finding, otherSide func(verdict.Finding) string) {
	for _, record := range records {
		a.printf("%s: %s (%s)\n", record.Name, tables.Printable(record.Title), record.Settings())
		if record.Table != nil {
			a.printTable(record.Table, verdict.ByCell(findings, record.Name), otherSide(verdict.Finding{Expected: record.Expected != ""}))
		}
		var points []verdict.Finding
		for _, f := range findings {
			switch {
			case f.Output != record.Name:
			case f.Point:
				points = append(points, f)
			case f.Claim != "":
				a.printProse(2, "%s: %s", outcome(f), f.Theirs)
				a.printProse(6, "%s", f.Ours)
			}
		}
		if len(points) > 0 {
			a.printf("  %d points: %s\n", len(points), verdict.Tally(points))
		}
		a.printf("\n")
	}
	if applied := verdict.Applied(findings); len(applied) > 0 {
		a.printf("Corrections\n")
		for _, correction := range applied {
			a.printProse(2, "%s: %s", correction.Name, correction.Text)
		}
		a.printf("\n")
	}
	for _, f := range findings {
		switch {
		case f.Verdict != verdict.Different:
		case f.Claim != "":
			a.printf("different: %s: %s\n", f.Name(), f.Theirs)
		default:
			a.printf("different: %s: rerun %s, %s %s\n", tables.Printable(f.Name()), f.Ours, otherSide(f), f.Theirs)
		}
	}
}

func (a *app) printTally(findings []verdict.Finding) {
	if len(findings) > 0 {
		a.printf("%d compared: %s\n", len(findings), verdict.Tally(findings))
	}
}

func (a *app) printTable(t *tables.Table, judged map[verdict.CellName]verdict.Finding, otherSide string) {
	if len(judged) == 0 {
		a.printf("%s", t.Text(a.width()))
	} else {
		a.printf("%s", sideBySide(t, judged, otherSide))
	}
	for _, note := range t.CellNotes() {
		a.printProse(2, "%s", note)
	}
}

// width returns the columns of the terminal, or a fixed number for a file or a pipe.
func (a *app) width() int {
	if file, ok := a.stdout.w.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			return width
		}
	}
	return 120
}

func sideBySide(t *tables.Table, judged map[verdict.CellName]verdict.Finding, otherSide string) string {
	lines := [][]string{{"", t.Corner, "rerun", otherSide, "z", "verdict"}}
	for _, row := range t.Rows {
		for j, column := range t.Columns {
			line := []string{row.Label, column.Label, row.Cells[j].Text(row.Decimals), "", "", ""}
			if f, ok := judged[verdict.CellName{Row: row.Name, Column: column.Name}]; ok {
				line[3], line[5] = f.Theirs, outcome(f)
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
