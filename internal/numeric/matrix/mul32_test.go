package matrix

import (
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"phaselab/internal/numeric/isa"
)

// drawOperand returns a rows×cols factor inside a larger matrix, and a function that reads it.
func drawOperand(t *rapid.T, rows, cols int, entry func() float64) (Operand, func(i, j int) float64) {
	op := Op(rapid.Bool().Draw(t, "transposed"))
	if op == Transposed {
		rows, cols = cols, rows
	}
	whole := New(rows+2, cols+1)
	for k := range whole.Data {
		whole.Data[k] = entry()
	}
	d := whole.Block(1, 1, rows, cols)
	if op == Transposed {
		return d.T(), func(i, j int) float64 { return d.At(j, i) }
	}
	return d.N(), d.At
}

func TestMul32KeepsItsBound(t *testing.T) {
	for _, set := range isa.Available() {
		m, c := NewMultiplier(set), Dense{} // reused, so that they hold stale entries
		if !m.HasMul32() {
			continue
		}
		rapid.Check(t, func(t *rapid.T) {
			r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
			rows, depth, cols, run := 1+r.IntN(110), 1+r.IntN(300), 1+r.IntN(20), rapid.IntRange(1, MaxRun).Draw(t, "run")
			size := rapid.SampledFrom([]float64{1, 1e14, 1e-25}).Draw(t, "size")
			entry := rapid.SampledFrom([]func() float64{r.NormFloat64, r.Float64, func() float64 { return 0.1 }}).Draw(t, "entry")
			a, aAt := drawOperand(t, rows, depth, func() float64 { return size * entry() })
			b, bAt := drawOperand(t, depth, cols, func() float64 { return size * entry() })
			m.Mul32(&c, a, b, run)
			for i := range rows {
				for j := range cols {
					var want, sizes float64
					for k := range depth {
						term := aAt(i, k) * bAt(k, j)
						want, sizes = want+term, sizes+math.Abs(term)
					}
					if !(math.Abs(c.At(i, j)-want) <= Mul32Error(run)*sizes+0x1p-70) {
						t.Fatalf("%s, entry (%d, %d): got %v, want %v", set, i, j, c.At(i, j), want)
					}
				}
			}
		})
	}
}

func TestCopy(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		rows, cols := 1+r.IntN(80), 1+r.IntN(20)
		a, at := drawOperand(t, rows, cols, r.NormFloat64)
		for _, set := range isa.Available() {
			whole := New(rows+1, cols)
			NewMultiplier(set).Copy(whole.Block(0, 0, rows, cols), a)
			for j := range cols {
				for i, got := range whole.Col(j) {
					if i < rows && got != at(i, j) || i == rows && got != 0 {
						t.Fatalf("%s, entry (%d, %d) is %v", set, i, j, got)
					}
				}
			}
		}
	})
}
