package experiment

import (
	"slices"
	"strings"

	"phaselab/internal/fault"
)

func (l Line) uses(name string) bool {
	return slices.ContainsFunc(l.Cells, func(c GridCell) bool { return l.Row.Measure.uses(c.Setting, name) })
}

func (l Line) accepts(name string) bool {
	_, tolerated := l.Row.Measure.Tolerates.find(name)
	return tolerated || name == Trials.Name || l.uses(name)
}

// withoutRepeats keeps one of the lines that differ only in keys which they do not use.
func withoutRepeats(lines []Line) []Line {
	var kept []Line
	for _, line := range lines {
		unused := func(c choice) bool { return !line.uses(c.axis.Name) }
		if !slices.ContainsFunc(line.choices, func(c choice) bool { return c.index > 0 && unused(c) }) {
			line.choices = slices.DeleteFunc(line.choices, unused)
			kept = append(kept, line)
		}
	}
	return kept
}

// checkKeys refuses a key that changes no number: a row's own must serve that row, and a shared one some row.
func (g *Grid) checkKeys() error {
	for _, row := range g.Rows {
		if k, ok := g.ignored(row.Setting, row.Sweep, g.LinesOf(row.Name)); ok {
			return g.blame(&row, fault.Input("%s would be ignored: the measure %s does not use it. %s", k.Name, row.MeasureName, g.adviceOn(k)))
		}
	}
	if k, ok := g.ignored(g.Setting, g.Sweep, g.Lines); ok {
		return g.blame(nil, fault.Input("%s would be ignored: no row's measure uses it. %s", k.Name, g.adviceOn(k)))
	}
	return nil
}

// ignored returns the first key that is set or swept, and that none of the lines accepts.
func (g *Grid) ignored(setting Setting, sweep Sweep, lines []Line) (key, bool) {
	for _, k := range g.catalog.keys {
		given := setting.gives(k.Name) || sweep[k.Name] != nil
		if given && !slices.ContainsFunc(lines, func(l Line) bool { return l.accepts(k.Name) }) {
			return k, true
		}
	}
	return key{}, false
}

func (g *Grid) adviceOn(k key) string {
	if k.Advice != "" {
		return k.Advice
	}
	users := slices.DeleteFunc(g.catalog.MeasureNames(), func(name string) bool { return !g.catalog.measures[name].uses(nil, k.Name) })
	return "It is for " + strings.Join(users, ", ")
}

// flatRowNotes points out the rows that are flat only because they do not use the key across.
func (g *Grid) flatRowNotes() []string {
	var flat []string
	for _, line := range g.Lines {
		if len(line.Cells) > 1 && !line.uses(g.across.Name) {
			flat = append(flat, line.Label())
		}
	}
	if flat == nil {
		return nil
	}
	return []string{"These rows do not use " + g.across.label() + ", and repeat one value: " + strings.Join(flat, "; ") + "."}
}
