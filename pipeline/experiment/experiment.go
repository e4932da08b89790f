package experiment

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"phaselab/internal/fault"
)

// An Experiment is a grid: each row measures one thing at each value of the sweep. See docs/experiments.md.
type Experiment struct {
	Name     string   `toml:"name"`
	Title    string   `toml:"title"`
	Notes    []string `toml:"notes"`
	Expected string   `toml:"expected"`
	Baseline string   `toml:"baseline"`
	// Functions maps names to references such as "mine.py:estimate", whose paths start from the file's folder.
	Functions map[string]string `toml:"functions"`

	Columns string    `toml:"columns"`
	Panels  string    `toml:"panels"`
	HeatMap string    `toml:"heat_map"`
	Fold    int       `toml:"fold"`
	Stack   bool      `toml:"stack"`
	LogX    *bool     `toml:"log_x"`
	LogY    *bool     `toml:"log_y"`
	YRange  []float64 `toml:"y_range"`

	// A row's keys override the sweep's, and those the experiment's.
	Setting Setting `toml:"-"`
	Sweep   Sweep   `toml:"-"`
	Rows    []Row   `toml:"row"`

	catalog          *Catalog
	source           source
	nameLacksLetters bool
}

// A Row is one measure, with the settings in which it differs from the rest.
type Row struct {
	Name        string    `toml:"name"`
	Label       string    `toml:"label"`
	MeasureName string    `toml:"measure"`
	Field       string    `toml:"field"`
	Decimals    int       `toml:"decimals"`
	Rule        bool      `toml:"rule"`
	Dense       []float64 `toml:"dense"`

	Measure Measure `toml:"-"`
	Setting Setting `toml:"-"`
	Sweep   Sweep   `toml:"-"`

	index int // in the file
}

// Names become file names and LaTeX keys.
var (
	outputName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$`)
	rowName    = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.+=/-]{0,63}$`)
	// Windows takes a file of such a name for a device, whatever its extension.
	deviceName = regexp.MustCompile(`^(con|prn|aux|nul|com[1-9]|lpt[1-9])$`)
)

const maxFold, maxDecimals = 100, 12

// check finds the faults that do not depend on a setting.
func (e *Experiment) check() error {
	switch name := strings.ToLower(e.Name); {
	case !outputName.MatchString(e.Name):
		return e.blame(nil, fault.Input("name is %q; it must start with an ASCII letter or digit, and hold at most 64 of those, - and _. Other text goes in title", e.Name))
	case name == "values" || strings.HasSuffix(name, "-float"):
		return e.blame(nil, fault.Input("name is %q, which another file of the results has", e.Name))
	case deviceName.MatchString(name):
		return e.blame(nil, fault.Input("name is %q, which no file can have on Windows: set another with name = \"…\"", e.Name))
	case len(e.Rows) == 0:
		return e.blame(nil, fault.Input("there is no [[row]] to say what to measure; the measures are %s", strings.Join(e.catalog.MeasureNames(), ", ")))
	}
	if err := cmp.Or(upTo("fold", e.Fold, maxFold), checkRange("y_range", e.YRange), e.checkSweep(e.Sweep)); err != nil {
		return e.blame(nil, err)
	}
	for i := range e.Rows {
		if err := e.checkRow(e.Rows[i]); err != nil {
			return e.blame(&e.Rows[i], err)
		}
	}
	return nil
}

func (e *Experiment) checkRow(row Row) error {
	switch {
	case row.Measure.Curves != e.Rows[0].Measure.Curves:
		return fault.Input("measure %s cannot share an experiment with %s: only one of them is a whole curve", row.MeasureName, e.Rows[0].MeasureName)
	case !rowName.MatchString(row.Name):
		return fault.Input("name is %q; it must start with an ASCII letter or digit, and hold at most 64 of those and - _ . + = /. Other text goes in label", row.Name)
	case slices.ContainsFunc(e.Rows[:row.index], func(r Row) bool { return strings.EqualFold(r.Name, row.Name) }):
		return fault.Input("name %q is taken by an earlier row", row.Name)
	}
	return cmp.Or(upTo("decimals", row.Decimals, maxDecimals), checkRange("dense", row.Dense), e.checkSweep(row.Sweep))
}

func upTo(name string, value, most int) error {
	k := Key[int]{Name: name, Max: float64(most)}
	return Keys{k}.Check(k.Is(value))
}

func checkRange(name string, ends []float64) error {
	const huge = 1e300 // so that the width is finite
	if ends != nil && (len(ends) != 2 || !(-huge < ends[0] && ends[0] < ends[1] && ends[1] < huge)) {
		return fault.Input("%s is %v; it must be [low, high]", name, ends)
	}
	return nil
}

func (e *Experiment) checkSweep(s Sweep) error {
	for _, a := range e.catalog.axes(s) {
		if len(a.values) == 0 {
			return fault.Input("%s is swept over no values", a.Name)
		}
		seen := map[string]bool{}
		for _, v := range a.values {
			if seen[v.Text] {
				return fault.Input("%s lists %s twice", a.Name, v.Text)
			}
			seen[v.Text] = true
		}
	}
	return nil
}
