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

func TestFloat32KeepsItsBounds(t *testing.T) {
	for _, set := range isa.Available() {
		m := NewMultiplier(set)
		if !m.HasMul32() {
			continue
		}
		var a32, b32, c Dense32 // reused, so that they hold stale entries
		rapid.Check(t, func(t *rapid.T) {
			r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
			rows, depth, cols, run := 1+r.IntN(110), 1+r.IntN(150), 1+r.IntN(blockCols32+20), 1+r.IntN(100)
			entry := rapid.SampledFrom([]func() float64{r.NormFloat64, r.Float64, func() float64 { return 0.1 }}).Draw(t, "entry")
			a, aAt := drawOperand(t, rows, depth, entry)
			b, bAt := drawOperand(t, depth, cols, entry)
			op := Op(rapid.Bool().Draw(t, "op"))
			b.Op = b.Op != op
			m.Narrow(&a32, a)
			m.Narrow(&b32, b)
			m.Mul32(&c, &a32, &b32, op, run)
			for j := range cols {
				column, square := c.Col(j), 0.0
				for i, got := range column {
					var want, bound float64
					for k := range depth {
						term := float64(float32(aAt(i, k))) * float64(float32(bAt(k, j)))
						want, bound = want+term, bound+Mul32Error(k, depth, run)*math.Abs(term)
					}
					if square += float64(got) * float64(got); !(math.Abs(float64(got)-want) <= bound) {
						t.Fatalf("%s, entry (%d, %d): got %v, want %v", set, i, j, got, want)
					}
				}
				// This also shows that the padding is still zero.
				if got := m.Dot32(column, column); !(math.Abs(got-square) <= Dot32Error(rows)*square) {
					t.Fatalf("%s, column %d: its square is %v, want %v", set, j, got, square)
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
