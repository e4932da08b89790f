package rivals

import (
	"math"

	"gonum.org/v1/gonum/interp"
	"gonum.org/v1/gonum/mathext"

	"phaselab/pipeline/random"
	"phaselab/stages/shuffled/rare"
)

// drawnLengths are the lengths of cycle whose chance is integrated. Others are interpolated.
var drawnLengths = []int{2, 3, 4, 6, 10, 20}

// staysWhole returns the chance that a cycle of Π gains by staying in place, for any length.
// The chance is Φ(−z√length), where z hardly depends on the length.
func (s *sampler) staysWhole(draws int) func(length int) float64 {
	var lengths, zs []float64
	for _, length := range drawnLengths {
		s.aim(wholeCycle(length))
		key, count := random.NewKey(0).Named("whole").At(length), max(batchDraws, 4*draws/(length*length))
		var chance float64
		for i := range count {
			chance += s.draw(key.At(i)) / float64(count)
		}
		chance = min(surest, max(smallest, chance))
		lengths, zs = append(lengths, float64(length)), append(zs, -mathext.NormalQuantile(chance)/math.Sqrt(float64(length)))
	}
	var z interp.PiecewiseLinear
	if err := z.Fit(lengths, zs); err != nil {
		panic(err)
	}
	return func(length int) float64 {
		return rare.NormalBelow(-z.Predict(float64(length)) * math.Sqrt(float64(length)))
	}
}

// wholeCount returns −log of the chance that no cycle of Π gains by staying in place.
func (d data) wholeCount(chance func(length int) float64) float64 {
	if d.cycle > 0 {
		return -d.moved / float64(d.cycle) * math.Log1p(-min(surest, chance(d.cycle)))
	}
	h := int(math.Round(d.moved))
	chances := []float64{0, 0}
	for length := 2; length <= h && (length == 2 || chances[length-1] > 1e-9*chances[2]); length++ {
		chances = append(chances, chance(length))
	}
	// Of the permutations of m rows, all[m] is the share of derangements, and lost[m] that of those with a cycle
	// that stays. The cycle of the first row has each length equally often.
	all, lost := make([]float64, h+1), make([]float64, h+1)
	all[0] = 1
	var sumAll, sumLost float64
	for m := 2; m <= h; m++ {
		sumAll, sumLost = sumAll+all[m-2], sumLost+lost[m-2]
		first := 0.0
		for length, q := range chances[:min(m+1, len(chances))] {
			first += q * (all[m-length] - lost[m-length])
		}
		all[m], lost[m] = sumAll/float64(m), (sumLost+first)/float64(m)
	}
	return -math.Log1p(-min(surest, lost[h]/all[h]))
}
