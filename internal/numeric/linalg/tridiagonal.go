package linalg

import (
	"math"
	"slices"

	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/strip"
	"phaselab/internal/numeric/vector"
)

// A Tridiagonal is T = QᵀAQ for a symmetric A and an orthogonal Q. Its zero value is ready to be set.
type Tridiagonal struct {
	Diagonal, Beside []float64 // Beside[k] joins rows k and k+1

	// Q is the product of the I − vvᵀ for the columns v of reflectors. They are padded, and column k is zero down to row k.
	reflectors matrix.Dense
	update     []float64
}

// Tridiagonalize sets t from a, both of whose triangles it reads, by Householder's method.
func (w *Workspace) Tridiagonalize(t *Tridiagonal, a matrix.Dense) {
	n := order(a)
	padded := strip.Padded(n)
	t.Diagonal, t.Beside = slices.Grow(t.Diagonal[:0], n)[:n], t.Beside[:0]
	t.reflectors.Resize(padded, n)
	t.update = slices.Grow(t.update[:0], padded)[:padded]
	w.strips.Load(w.Multiplier, a.N())
	strips := w.strips.Strips
	for k := range n {
		v := t.reflectors.Col(k)
		for i := k / strip.Height; i < len(strips); i++ {
			*strip.Part(v, i) = *strips[i].Col(k)
		}
		t.Diagonal[k] = v[k]
		clear(v[:k+1])
		switch {
		case k < n-2:
			t.Beside = append(t.Beside, makeReflector(v[k+1:n]))
			w.reflectBothSides(v, t.update, k+1, n)
		case k == n-2:
			t.Beside = append(t.Beside, v[k+1])
		}
	}
}

// makeReflector replaces x by the v for which (I − vvᵀ)x is zero after its first entry, and returns that entry.
func makeReflector(x []float64) float64 {
	norm := math.Copysign(math.Sqrt(vector.SquaredNorm(x)), x[0])
	if norm != 0 {
		x[0] += norm
		vector.Scale(x, 1/math.Sqrt(norm*x[0]))
	}
	return -norm
}

// reflectBothSides applies I − vvᵀ to the rows and columns from first on. With p = Av, that takes
// vuᵀ + uvᵀ from A, where u = p − (vᵀp/2)v.
func (w *Workspace) reflectBothSides(v, u []float64, first, n int) {
	strips := w.strips.Strips
	for i := first / strip.Height; i < len(strips); i++ {
		w.Product(strip.Part(u, i), strips[i].From(first), v[first:n])
	}
	vector.AddScaled(u[first:n], -vector.Dot(v[first:n], u[first:n])/2, v[first:n])
	for i := len(strips) - 1; i >= first/strip.Height; i-- { // Backwards, as the last strips are still in the cache.
		w.SubtractOuter(strips[i].From(first), strip.Part(v, i), u[first:n])
		w.SubtractOuter(strips[i].From(first), strip.Part(u, i), v[first:n])
	}
}

// Rotate replaces s by s·Q, which takes each of its rows to the basis of t.
func (w *Workspace) Rotate(s strip.Strip, t *Tridiagonal) {
	n := len(t.Diagonal)
	for k := range n - 2 {
		v := t.reflectors.Col(k)[k+1 : n]
		w.Product(&w.column, s.From(k+1), v)
		w.SubtractOuter(s.From(k+1), &w.column, v)
	}
}
