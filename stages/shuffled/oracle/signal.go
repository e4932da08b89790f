package oracle

import (
	"math"

	"phaselab/internal/numeric/screen"
)

// A signal is what a setting's trials have in common.
type signal struct {
	weights  []float64      // B's diagonal, with a largest entry of 1
	padded   screen.Weights // the same, for the screen
	power    float64        // their mean square, so that snr = power/σ²
	rank     int            // how many are not zero
	evenRows bool           // see Setting.evenRows
	// guesses are falling values of 1/σ at which to look for a bad cycle, ending
	// in 0. They depend on the setting alone, so no trial's course depends on another.
	guesses []float64
}

func newSignal(s Setting) signal {
	weights, energy := s.Spectrum.Weights(s.M)
	sig := signal{weights: weights, padded: screen.Pad(weights), power: energy / float64(s.M), evenRows: s.evenRows()}
	for _, weight := range weights {
		if weight > 0 {
			sig.rank++
		}
	}
	pairs := float64(s.N) * float64(s.N-1) / 2
	// A guess aims at a number of bad swaps. Too few risks a second product, and too
	// many floods the lists, the more so at high rank. The first is tuned by timing.
	for swaps := 1.2 + 25/float64(sig.rank+5); swaps < pairs/4; swaps *= 3 {
		sig.guesses = append(sig.guesses, sig.precisionFor(swaps/pairs))
	}
	sig.guesses = append(sig.guesses, 0)
	return sig
}

// precisionFor returns the 1/σ at which a swap is bad with about the given chance.
func (s signal) precisionFor(chance float64) float64 {
	low, high := 0x1p-32, 0x1p64
	for range 16 {
		if mid := math.Sqrt(low * high); s.swapChance(mid) > chance {
			low = mid
		} else {
			high = mid
		}
	}
	return low
}

// swapChance is the saddlepoint approximation, for Gaussian X, to the chance that a given swap is bad at 1/σ = t.
func (s signal) swapChance(t float64) float64 {
	product, spread := 1.0, 0.0
	for _, weight := range s.weights {
		snr := float64(t * weight * t * weight)
		product *= 1 + snr
		spread += snr / (1 + snr)
	}
	return 1 / math.Sqrt(product*(4+float64(2*math.Pi*spread)))
}

// scatter returns the size of bᵢⱼ for a pair of rows that are close enough to matter at 1/σ = t.
func (s signal) scatter(t float64) float64 {
	sum := 0.0
	for _, weight := range s.weights {
		sum += weight * weight / (1 + float64(t*weight*t*weight))
	}
	return math.Sqrt(sum)
}

// energy returns the sum of the squared weights, which is the mean of aᵢⱼ.
func (s signal) energy() float64 { return s.power * float64(len(s.weights)) }
