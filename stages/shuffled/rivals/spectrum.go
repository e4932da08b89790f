package rivals

import (
	"math"

	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/theory"
)

// A level is so many equal singular values, in units of their root mean square.
type level struct {
	singular float64
	columns  int
}

// twoLevels stands in for p singular values with two, or one if they are equal. Their squares have the
// same mean and variance, and as nearly the same skew as whole numbers of columns allow.
func twoLevels(p int, spectrum model.Spectrum) []level {
	const flat = 1e-6
	levels, meanPower := theory.Levels(p, spectrum)
	var variance, third float64
	for _, l := range levels {
		gap := l.Power/meanPower - 1
		variance += l.Columns * gap * gap / float64(p)
		third += l.Columns * gap * gap * gap / float64(p)
	}
	if variance < flat {
		return []level{{singular: 1, columns: p}}
	}
	share := (1 - third/math.Sqrt(third*third+4*variance*variance*variance)) / 2
	strong := min(p-1, max(1, int(math.Round(share*float64(p)))))
	odds := float64(p-strong) / float64(strong)
	return []level{
		{singular: math.Sqrt(1 + math.Sqrt(variance*odds)), columns: strong},
		{singular: math.Sqrt(max(0, 1-math.Sqrt(variance/odds))), columns: p - strong},
	}
}
