package assign

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"phaselab/internal/numeric/isa"
)

// scanned is the output of every scan, with floats as bits, so that -0 is not 0.
func scanned(k kernels, row, price []float64, limit float64) (out []uint64) {
	var minima [lanes]float64
	var ranks [lanes]int64
	marks, subtracted := make([]uint32, len(row)/lanes+1), append(slices.Clone(row), 1) // and a fence
	k.laneMinima(&minima, row, price)
	k.rank(&ranks, &minima)
	k.markBelow(marks, row, price, limit)
	k.subtractFromTerms(subtracted[:len(row)], price, limit)
	for _, x := range slices.Concat(minima[:], subtracted) {
		if math.IsNaN(x) {
			x = math.NaN() // which NaN comes out depends on the order of the operands
		}
		out = append(out, math.Float64bits(x))
	}
	for _, rank := range ranks {
		out = append(out, uint64(rank))
	}
	for _, mark := range marks {
		out = append(out, uint64(mark))
	}
	return out
}

func TestScansMatchTheirTwins(t *testing.T) {
	value := rapid.OneOf(rapid.Float64Range(-2, 2), rapid.SampledFrom([]float64{0, math.Copysign(0, -1), 1, inf, -inf, math.NaN()}))
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 3).Draw(t, "blocks")*lanes + rapid.IntRange(0, lanes-1).Draw(t, "rest")
		values := rapid.SliceOfN(value, n, n)
		row, price, limit := values.Draw(t, "row"), values.Draw(t, "price"), value.Draw(t, "limit")
		want := scanned(kernelsFor[isa.Portable], row, price, limit)
		for _, set := range isa.Available() {
			if got := scanned(kernelsFor[set], row, price, limit); !slices.Equal(got, want) {
				t.Fatalf("%s gives %x, want %x", set, got, want)
			}
		}
	})
}
