package linalg

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
)

func normal(rows, cols int) matrix.Dense {
	a := matrix.New(rows, cols)
	rng := rand.New(rand.NewPCG(uint64(rows), uint64(cols)))
	for i := range a.Data {
		a.Data[i] = rng.NormFloat64()
	}
	return a
}

func toGonum(a matrix.Dense) mat.Matrix { return mat.NewDense(a.Cols, a.Rows, a.Data).T() }

func clone(a matrix.Dense) matrix.Dense {
	a.Data = slices.Clone(a.Data)
	return a
}

func product(a, b mat.Matrix) mat.Matrix {
	var c mat.Dense
	c.Mul(a, b)
	return &c
}

func TestEveryKernelGivesTheSameBitsAndAgreesWithGonum(t *testing.T) {
	for _, n := range []int{1, 2, 12, 13, 25, 49, 100, 131} {
		x, b := normal(n, 2*n+3), normal(n, 7)
		var chol mat.Cholesky
		var gram mat.SymDense
		var factor, inverse mat.TriDense
		gram.SymOuterK(1, toGonum(x))
		if !chol.Factorize(&gram) {
			t.Fatal("gonum found no factor")
		}
		chol.LTo(&factor)
		if err := inverse.InverseTri(&factor); err != nil {
			t.Fatal(err)
		}
		first := map[string][]float64{}
		for _, set := range isa.Available() {
			check := func(name string, got matrix.Dense, want mat.Matrix) {
				if !mat.EqualApprox(toGonum(got), want, 1e-11) {
					t.Errorf("%s, n = %d, %s: differs from gonum", name, n, set)
				}
				if first[name] == nil {
					first[name] = slices.Clone(got.Data)
				} else if !slices.Equal(first[name], got.Data) {
					t.Errorf("%s, n = %d, %s: differs from the portable kernel", name, n, set)
				}
			}
			w, l, small := New(set), normal(n, n), normal(7, 7)
			w.Gram(small, b.T())
			check("Gram of columns", small, product(toGonum(b).T(), toGonum(b)))
			w.Gram(l, x.N())
			check("Gram", l, &gram)
			if err := w.Cholesky(l); err != nil {
				t.Fatal(err)
			}
			check("Cholesky", l, &factor)
			left, transposed, right := clone(b), clone(b), normal(7, n)
			w.Solve(l, left)
			check("Solve", left, product(&inverse, toGonum(b)))
			w.SolveTransposed(l, transposed)
			check("SolveTransposed", transposed, product(inverse.T(), toGonum(b)))
			w.SolveRight(l, right)
			check("SolveRight", right, product(toGonum(normal(7, n)), inverse.T()))
			w.Invert(l)
			check("Invert", l, &inverse)
		}
	}
}

func TestCholeskyRefusesWhatIsNotPositiveDefinite(t *testing.T) {
	for _, last := range []float64{0, -1, math.NaN(), math.Inf(1)} {
		w, a := New(isa.Default()), matrix.New(30, 30)
		w.Gram(a, normal(30, 60).N())
		a.Set(29, 29, last)
		if err := w.Cholesky(a); !errors.Is(err, ErrNotPositive) {
			t.Errorf("last entry %v: got %v", last, err)
		}
	}
}

func BenchmarkGramCholeskyInvert(b *testing.B) {
	for _, n := range []int{16, 80, 800} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			w, x, a := New(isa.Default()), normal(n, n*5/4), matrix.New(n, n)
			for b.Loop() {
				w.Gram(a, x.N())
				if err := w.Cholesky(a); err != nil {
					b.Fatal(err)
				}
				w.Invert(a)
			}
		})
	}
}
