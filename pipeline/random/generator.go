package random

import (
	"math"

	"phaselab/internal/numeric/isa"
)

// batch is the number of values that every kernel's input is a multiple of.
const batch = 8 * lanes

// A Generator turns keys into draws. It is safe for concurrent use.
type Generator struct{ set isa.Set }

// New returns a Generator that uses the given kernels.
func New(set isa.Set) Generator { return Generator{set} }

// Default returns a Generator with the best kernels of this processor. All kernels give the same draws.
func Default() Generator { return New(isa.Default()) }

// Normal fills dst with the first len(dst) standard normal draws of k's stream.
// The tails reach 8.57 standard deviations.
func (g Generator) Normal(k Key, dst []float64) {
	g.draw(k, dst, 1, true)
}

// Uniform fills dst with the first len(dst) draws of k's stream that are
// uniform between -√3 and √3, so of mean 0 and variance 1.
func (g Generator) Uniform(k Key, dst []float64) {
	g.draw(k, dst, math.Sqrt(3), false)
}

func (g Generator) draw(k Key, dst []float64, scale float64, normal bool) {
	var s xoshiro
	s.seed(k)
	fill := func(batches []float64) {
		uniform(g.set, &s, batches, scale)
		if normal {
			boxMuller(g.set, batches)
		}
	}
	whole := len(dst) - len(dst)%batch
	if whole > 0 {
		fill(dst[:whole])
	}
	if whole < len(dst) {
		var last [batch]float64
		fill(last[:])
		copy(dst[whole:], last[:])
	}
}
