package stages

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

	Columns string    `toml:"columns"`
	Panels  string    `toml:"panels"`
	Fold    int       `toml:"fold"`
	Stack   bool      `toml:"stack"`
	LogX    *bool     `toml:"log_x"`
	LogY    *bool     `toml:"log_y"`
	YRange  []float64 `toml:"y_range"`

	Setting Setting `toml:"setting"`
	Sweep   Sweep   `toml:"sweep"`
	Rows    []Row   `toml:"row"`

	source source
	// What Go adds to a built-in experiment.
	claims func(recoveries []plotted) []Claim
	finish func(g grid, o *Output)
}

// A Row is one measure, with the settings in which it differs from the rest.
type Row struct {
	Name     string    `toml:"name"`
	Label    string    `toml:"label"`
	Measure  string    `toml:"measure"`
	Decimals int       `toml:"decimals"`
	Rule     bool      `toml:"rule"`
	Dense    []float64 `toml:"dense"`
	Sweep    Sweep     `toml:"sweep"`
	Setting

	index int // in the file
}

func (r Row) label() string { return cmp.Or(r.Label, r.Name) }

// Names become file names and LaTeX keys.
var (
	outputName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$`)
	rowName    = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.+=/-]{0,63}$`)
)

// check finds the faults that do not depend on a measure.
func (e *Experiment) check() error {
	switch name := strings.ToLower(e.Name); {
	case !outputName.MatchString(e.Name):
		return e.blame(nil, fault.Input("name is %q; it may hold only letters, digits, - and _. Other text goes in title", e.Name))
	case name == "values" || strings.HasSuffix(name, "-float"):
		return e.blame(nil, fault.Input("name is %q, which another file of the results has", e.Name))
	case len(e.Rows) == 0:
		return e.blame(nil, fault.Input("there is no [[row]] to say what to measure; the measures are %s", strings.Join(measureNames(), ", ")))
	}
	if err := cmp.Or(within("fold", &e.Fold, 0, 100), checkRange("y_range", e.YRange), e.Sweep.check()); err != nil {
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
	if err := oneOf("measure", row.Measure, measureNames()); err != nil {
		return err
	}
	switch {
	case isCurve(row.Measure) != isCurve(e.Rows[0].Measure):
		return fault.Input("measure %s cannot share an experiment with %s: only one of them is a whole curve", row.Measure, e.Rows[0].Measure)
	case !rowName.MatchString(row.Name):
		return fault.Input("name is %q; it may hold only letters, digits and - _ . + = /. Other text goes in label", row.Name)
	case slices.ContainsFunc(e.Rows[:row.index], func(r Row) bool { return strings.EqualFold(r.Name, row.Name) }):
		return fault.Input("name %q is taken by an earlier row", row.Name)
	}
	return cmp.Or(within("decimals", &row.Decimals, 0, 12), checkRange("dense", row.Dense), row.Sweep.check())
}

func checkRange(key string, ends []float64) error {
	if ends != nil && (len(ends) != 2 || !(-1e300 < ends[0] && ends[0] < ends[1] && ends[1] < 1e300)) {
		return fault.Input("%s is %v; it must be [low, high]", key, ends)
	}
	return nil
}

func (s Sweep) check() error {
	for _, a := range s.axes() {
		if len(a.values) == 0 {
			return fault.Input("%s is swept over no values", a.key)
		}
		seen := map[string]bool{}
		for _, v := range a.values {
			if seen[v.text] {
				return fault.Input("%s lists %s twice", a.key, v.text)
			}
			seen[v.text] = true
		}
	}
	return nil
}
