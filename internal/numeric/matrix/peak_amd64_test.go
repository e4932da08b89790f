package matrix

import (
	"testing"

	"phaselab/internal/numeric/isa"
)

// BenchmarkPeak measures the rate that no product can exceed.
func BenchmarkPeak(b *testing.B) {
	const depth = 10_000
	loops := map[isa.Set]func(int){isa.SSE2: peakSSE2, isa.AVX2: peakAVX2, isa.AVX512: peakAVX512}
	for _, set := range isa.Available()[1:] {
		b.Run(string(set), func(b *testing.B) {
			loop, k := loops[set], kernelFor[set]
			for b.Loop() {
				loop(depth)
			}
			reportRate(b, k.rows, depth, k.cols)
		})
	}
}
