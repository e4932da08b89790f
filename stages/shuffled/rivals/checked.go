package rivals

import (
	"fmt"
	"slices"

	"phaselab/stages/shuffled/model"
)

// The range in which the count has been compared with simulation.
const (
	leastRows, mostRows = 200, 2000
	// Rows to a column.
	narrowest, widest = 20, 2.5
	// weakest is the least singular value, as a share of the largest.
	weakest = 0.5
)

// SettingOf returns the setting of a law of data, or else why the count is not known to hold for it.
func SettingOf(law model.Regression) (s Setting, unchecked string) {
	var holds string
	switch n, p := float64(law.N), float64(law.P); {
	case law.N < leastRows || law.N > mostRows:
		holds = fmt.Sprintf("n from %d to %d", leastRows, mostRows)
	case n > narrowest*p || n < widest*p:
		holds = fmt.Sprintf("p/n from %g to %g", 1.0/narrowest, 1/widest)
	case law.M != law.P:
		holds = "m = p"
	case law.Design != model.Gauss:
		holds = "Gaussian X"
	case law.Signal != model.Diagonal:
		holds = "a diagonal B"
	case slices.Min(law.Spectrum) < weakest*slices.Max(law.Spectrum):
		holds = "singular values down to half the largest"
	default:
		return Setting{N: law.N, P: law.P, Spectrum: law.Spectrum}, ""
	}
	return Setting{}, "the count of rivals has been checked against simulation only for " + holds
}
