// Package checks tests the claims of the paper, and our own, on figures and on outputs made for the purpose.
package checks

import (
	"fmt"
	"strings"

	"phaselab/figures"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/stages/shuffled/measures"
	"phaselab/stages/shuffled/model"
)

// What the paper itself accepts as a good prediction.
const (
	goodInSNR   = 0.3  // the largest relative error in Table 1
	goodInMoved = 0.05 // the widest gap between P and S in Table 3
)

// equalSpectrum is that of B = I.
var equalSpectrum = model.Spectrum{1}

// File returns the path of one of the paper's experiment files.
func File(name string) string { return "stages/shuffled/experiments/" + name + ".toml" }

// sized is the setting with B = I and m = p.
func sized(n, m int) experiment.Setting { return measures.N.Is(n).With(measures.M.Is(m)) }

// bare is a point with a standard error for comparing runs, but no interval to draw.
func bare(x, y, se float64) figures.Point {
	point := figures.Exact(x, y)
	point.SE = se
	return point
}

// uncounted leaves the number of trials out of a figure's CSV.
func uncounted(e estimate.Estimate) estimate.Estimate {
	e.Trials = 0
	return e
}

// list prints a number for each item, as in "0.1, 0.2 and 0.3".
func list[T any](format string, items []T, number func(T) float64) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = fmt.Sprintf(format, number(item))
	}
	if last := len(texts) - 1; last > 0 {
		return strings.Join(texts[:last], ", ") + " and " + texts[last]
	}
	return strings.Join(texts, "")
}
