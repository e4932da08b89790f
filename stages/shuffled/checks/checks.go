// Package checks tests the claims of the paper, and our own, on figures and on outputs made for the purpose.
package checks

import (
	"fmt"
	"math"
	"strings"

	"phaselab/figures"
	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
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

func values[T any](nodes []pipeline.Node[T]) []T {
	results := make([]T, len(nodes))
	for i, node := range nodes {
		results[i] = node.Value()
	}
	return results
}

func toFloat(n int) float64 { return float64(n) }

func gap(c verdict.Comparison) float64 { return float64(c.Ours - c.Theirs) }

// ratios gives the range of ours over theirs, as in "98.7% to 101.3%".
func ratios(comparisons []verdict.Comparison) string {
	least, most := math.Inf(1), math.Inf(-1)
	for _, c := range comparisons {
		ratio := float64(100 * c.Ours / c.Theirs)
		least, most = min(least, ratio), max(most, ratio)
	}
	return fmt.Sprintf("%.1f%% to %.1f%%", least, most)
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

func valueOf(e estimate.Estimate) float64 { return e.Value }
