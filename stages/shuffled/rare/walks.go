package rare

import (
	"math"

	"phaselab/internal/numeric/matrix"
)

// Walks finds out whether a rival comes first among a few rows. Rivals are in order of their
// number of steps, and then of their gain. The zero value is ready for use.
type Walks struct {
	steps, best, longer matrix.Dense
	// Open holds, after NoneBefore has said so, what a walk from i to j leaves to spare: one that is
	// closed through a new row comes before the rival if that loses less than entry j of column i.
	Open matrix.Dense
}

// Steps returns a matrix for the caller to fill: entry j of column i is the gain of a step from i to j.
func (w *Walks) Steps(rows int) matrix.Dense {
	w.steps.Resize(rows, rows)
	w.best.Resize(rows, rows)
	w.longer.Resize(rows, rows)
	w.Open.Resize(rows, rows)
	return w.steps
}

// NoneBefore reports whether no closed walk of fewer steps gains anything, and none of as many gains more.
func (w *Walks) NoneBefore(steps int, gain float64) bool {
	limit := func(length int) float64 {
		if length == steps {
			return gain
		}
		return 0
	}
	for i := range w.steps.Cols {
		if w.steps.At(i, i) > limit(1) {
			return false
		}
		fill(w.Open.Col(i), math.Inf(-1))
		w.Open.Set(i, i, -limit(2))
	}
	copy(w.best.Data, w.steps.Data)
	for length := 2; length <= steps; length++ {
		if length > 2 {
			w.lengthen()
		}
		if w.closesAbove(limit(length)) {
			return false
		}
		if length < steps {
			for i, walk := range w.best.Data {
				w.Open.Data[i] = max(w.Open.Data[i], walk-limit(length+1))
			}
		}
	}
	return true
}

// closesAbove reports whether one more step closes a walk with a gain above the limit.
func (w *Walks) closesAbove(limit float64) bool {
	for i := range w.best.Cols {
		for j, walk := range w.best.Col(i) {
			if walk+w.steps.At(i, j) > limit {
				return true
			}
		}
	}
	return false
}

func (w *Walks) lengthen() {
	for i := range w.best.Cols {
		longer := w.longer.Col(i)
		fill(longer, math.Inf(-1))
		for via, walk := range w.best.Col(i) {
			for j, gain := range w.steps.Col(via)[:len(longer)] {
				if walk+gain > longer[j] {
					longer[j] = walk + gain
				}
			}
		}
	}
	w.best, w.longer = w.longer, w.best
}

func fill(dst []float64, value float64) {
	for i := range dst {
		dst[i] = value
	}
}
