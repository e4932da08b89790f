// Package model describes the data of shuffled regression, Y = ΠXB + σW, and draws them.
package model

// A Signal is a kind of coefficient matrix B.
type Signal string

// The signals. The identity and the paper's block-diagonal B are Diagonal with
// the spectra {1} and {1, 0.5}. A Gaussian B is drawn afresh in each trial.
const (
	Diagonal Signal = "diagonal"
	Gaussian Signal = "gaussian"
)

// Signals lists every signal.
var Signals = []Signal{Diagonal, Gaussian}

// A Spectrum lists the singular values of a diagonal B, each with an equal share of the columns.
type Spectrum []float64

// At returns the singular value of column l. The values take turns instead of
// standing in blocks: the law is the same, and a narrow B is then a corner of a wide one.
func (s Spectrum) At(l int) float64 { return s[l%len(s)] }
