package cycles

import (
	"math"

	"phaselab/stages/shuffled/rare"
)

// detourBelow returns the chance that a fresh row (s′, y′) has (y′ − y)·(s′ − s) < limit.
// The left side is what the detour from y through that row to s adds to the cost.
func (f flat) detourBelow(y, s []float64, limit float64) float64 {
	perY, perS := 1/math.Sqrt(1+f.snr), 1/math.Sqrt(f.snr)
	correlation := perY / perS
	law := rare.Difference{M: float64(f.m), Up: 1 + correlation, Down: perY * perY / (1 + correlation)}
	for d := range y {
		u, v := y[d]*perY, s[d]*perS
		law.UpShift += (u + v) * (u + v) / 4
		law.DownShift += (u - v) * (u - v) / 4
	}
	return law.Below(limit * perY * perS)
}
