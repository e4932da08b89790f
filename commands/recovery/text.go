package recovery

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"phaselab/commands/recovery/dataset"
	"phaselab/tables"
)

// The text shows so many of each list. The JSON has all.
const mostListed, mostGaps, mostFindings = 10, 5, 6

// Text is the summary for people.
func (s Summary) Text() string {
	lines := slices.Concat(s.X.lines("X"), s.Y.lines("Y"))
	if s.X.ID != "" {
		lines = append(lines, fmt.Sprintf("Paired by ID: X's %s with Y's %s. To pair by position, add --id none.", s.X.ID, s.Y.ID))
	}
	lines = slices.Concat(lines, []string{"", fmt.Sprintf("%s (%s method): %s.", s.verdict(), s.Estimator, s.Reason)}, s.findingLines(), []string{"",
		fmt.Sprintf("Rows of Y: %d kept, %d moved, %d unsure, %d unmatched, %d set aside.", s.Kept, s.Moved, s.Unsure, len(s.Y.Unmatched), len(s.Y.SetAside)),
		fmt.Sprintf("Confidence of %v or more: %d. Suspects: %d. Outliers: %d. Ambiguous duplicates: %d.", confident, s.Confident, s.Suspect, s.Outliers, s.Ambiguous),
	})
	if s.Trusted {
		lines = append(lines,
			fmt.Sprintf("Still wrong: at most %.0f%% of the pairs, with 90%% confidence.", math.Ceil(100*s.StillWrong)),
			fmt.Sprintf("Swaps planted in these files: %s put right, %s at least marked unsure; between neighbouring rows, %s put right.",
				percent(s.SwapsFound), percent(s.SwapsNoticed), percent(s.NeighbourSwapsFound)))
	}
	lines = append(lines, "Coefficients: "+s.Coefficients+".")
	for i, line := range lines {
		lines[i] = tables.Printable(line)
	}
	return strings.Join(lines, "\n") + "\n"
}

func (s Summary) verdict() string {
	if s.Trusted {
		return "Trusted"
	}
	return "NOT TRUSTED"
}

// percent rounds down, so that 100% means all.
func percent(share float64) string { return fmt.Sprintf("%d%%", int(100*share+1e-9)) }

// findingLines gives the first findings about single rows, and all the others. Evidence is shown while the list is short.
func (s Summary) findingLines() (lines []string) {
	perRow := func(f Finding) bool { return f.Evidence != nil || f.Kind == "shift" }
	total, shown := 0, 0
	for _, f := range s.Findings {
		total += count(perRow(f))
	}
	for _, f := range s.Findings {
		if shown += count(perRow(f)); perRow(f) && shown > mostFindings {
			if shown == total {
				lines = append(lines, fmt.Sprintf("  - and %d more, in %s", total-mostFindings, suspectsFile))
			}
			continue
		}
		lines = append(lines, "  - "+f.Text)
		for k := 0; k < len(f.Evidence) && (total <= mostFindings || s.X.ID != ""); k++ {
			lines = append(lines, "      "+f.Evidence[k])
		}
	}
	return lines
}

func (f FileSummary) lines(letter string) []string {
	title, header := f.File, "no header"
	if f.Sheet != "" {
		title += fmt.Sprintf(", sheet %q", f.Sheet)
	}
	if f.HeaderLine > 0 {
		header = fmt.Sprintf("header on line %d", f.HeaderLine)
	}
	lines := []string{fmt.Sprintf("%s: %s, %d rows, %s", letter, title, f.Rows, header)}
	add := func(label, text string) {
		if text != "" {
			lines = append(lines, fmt.Sprintf("  %-12s %s", label+":", text))
		}
	}
	for _, group := range f.Roles {
		if group.Role == dataset.Used {
			add(fmt.Sprintf("used (%d)", len(group.Columns)), group.brief)
		} else {
			add(string(group.Role), group.brief)
		}
	}
	for _, note := range f.Notes {
		add("note", note)
	}
	add("not data", lineList(f.Skipped))
	if len(f.Gaps) > 0 {
		add("gaps", fmt.Sprintf("in %d of the rows, which still take part (line %d: %s)", len(f.Gaps), f.Gaps[0].Line, f.Gaps[0].Cause))
	}
	for _, gap := range f.SetAside[:min(len(f.SetAside), mostGaps)] {
		add("set aside", fmt.Sprintf("line %d: %s", gap.Line, gap.Cause))
	}
	if more := len(f.SetAside) - mostGaps; more > 0 {
		add("set aside", fmt.Sprintf("%d more, listed in the join", more))
	}
	add("only in "+letter, brief(f.OnlyHere))
	add("repeated ID", brief(f.Repeated))
	add("unmatched", lineList(f.Unmatched))
	return lines
}

func lineList(lines []int) string {
	var parts []string
	for _, line := range lines {
		parts = append(parts, strconv.Itoa(line))
	}
	return []string{"", "line ", "lines "}[min(len(lines), 2)] + brief(parts)
}

func brief(items []string) string {
	if len(items) > mostListed {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:mostListed], ", "), len(items)-mostListed)
	}
	return strings.Join(items, ", ")
}
