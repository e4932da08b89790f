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
	"phaselab/internal/numeric/strip"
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

func product(a, b mat.Matrix) mat.Matrix {
	var c mat.Dense
	c.Mul(a, b)
	return &c
}

func TestEveryKernelGivesTheSameBitsAndAgreesWithGonum(t *testing.T) {
	for _, n := range []int{1, 2, 16, 17, 25, 49, 100, leaf + 3} {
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
		wantBasis, wantRight := product(&inverse, toGonum(x)).T(), product(toGonum(normal(19, n)), inverse.T())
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
			right := normal(19, n)
			w.SolveRight(l, right)
			check("SolveRight", right, wantRight)
			w.Invert(l)
			check("Invert", l, &inverse)
			basis := normal(x.Cols, n)
			if err := w.RowBasis(basis, x); err != nil {
				t.Fatal(err)
			}
			check("RowBasis", basis, wantBasis)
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

func TestRowBasisRefusesARowOfZeros(t *testing.T) {
	if err := New(isa.Default()).RowBasis(matrix.New(3, 2), matrix.New(2, 3)); !errors.Is(err, ErrNotPositive) {
		t.Errorf("got %v", err)
	}
}

func TestTridiagonalFormIsAnOrthogonalChangeOfBasis(t *testing.T) {
	for _, n := range []int{1, 2, 3, 16, 17, 18, 50} {
		a, identity := matrix.New(n, n), matrix.New(n, n)
		New(isa.Default()).Gram(a, normal(n, n).N())
		for i := range n {
			identity.Set(i, i, 1)
		}
		for _, a := range []matrix.Dense{a, identity} { // The identity has nothing to reflect.
			var first []float64
			for _, set := range isa.Available() {
				var reduced Tridiagonal
				var rows strip.Matrix
				w, q, middle := New(set), mat.NewDense(n, n, nil), mat.NewSymDense(n, nil)
				w.Tridiagonalize(&reduced, a)
				rows.Load(w.Multiplier, identity.N())
				for _, s := range rows.Strips {
					w.Rotate(s, &reduced)
				}
				for i := range n {
					rows.Strips[i/strip.Height].Row(q.RawRowView(i), i%strip.Height)
					if middle.SetSym(i, i, reduced.Diagonal[i]); i > 0 {
						middle.SetSym(i-1, i, reduced.Beside[i-1])
					}
				}
				if !mat.EqualApprox(product(q, q.T()), toGonum(identity), 1e-13) || !mat.EqualApprox(product(product(q, middle), q.T()), toGonum(a), 1e-11) {
					t.Errorf("n = %d, %s: Q is not orthogonal, or QTQᵀ is not A", n, set)
				}
				if all := slices.Concat(q.RawMatrix().Data, reduced.Diagonal, reduced.Beside); first == nil {
					first = all
				} else if !slices.Equal(first, all) {
					t.Errorf("n = %d, %s: differs from the portable kernel", n, set)
				}
			}
		}
	}
}

func BenchmarkGramCholeskyInvert(b *testing.B) {
	for _, n := range []int{5, 16, 80, 256, 800} {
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
