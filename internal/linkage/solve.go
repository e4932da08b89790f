package linkage

import (
	"context"

	"phaselab/internal/assign"
	"phaselab/internal/isa"
	"phaselab/internal/linalg"
	"phaselab/internal/matrix"
)

// Match returns the matching of Solve, without the evidence.
func Match(ctx context.Context, p Problem) ([]int, error) {
	r, err := Solve(ctx, p)
	return r.Match, err
}

// Solve matches the rows by ridge regression and assignment in turn. It does
// not yet weigh the evidence, so it trusts nothing.
func Solve(ctx context.Context, p Problem) (Result, error) {
	p, err := p.validated()
	if err != nil {
		return Result{}, err
	}
	w, n := linalg.New(isa.Default()), p.Y.Rows
	match, b := p.Start, p.Coefficients
	for range 3 {
		if p.Method != Oracle {
			x, g := matrix.New(n, p.X.Cols), matrix.New(p.X.Cols, p.X.Cols)
			for i, j := range match {
				for k := 0; j >= 0 && k < x.Cols; k++ {
					x.Set(i, k, p.X.At(j, k))
				}
			}
			b = matrix.New(p.X.Cols, p.Y.Cols)
			w.Mul(b, x.T(), p.Y.N())
			if p.Method == Alternating {
				w.Gram(g, x.T())
				for k := range g.Cols {
					g.Set(k, k, g.At(k, k)*1.000001+1e-12)
				}
				if err := w.Cholesky(g); err != nil {
					return Result{}, err
				}
				w.Solve(g, b)
				w.SolveTransposed(g, b)
			}
		}
		fitted := matrix.New(p.X.Rows, p.Y.Cols)
		w.Mul(fitted, p.X.N(), b.N())
		s, err := assign.Solve(ctx, assign.NewProduct(isa.Default(), p.Y, fitted, nil, nil))
		if err != nil {
			return Result{}, err
		}
		if match = s.Column; p.Method != Alternating {
			break
		}
	}
	return Result{Match: match, Confidence: make([]float64, n), Suspect: make([]bool, n), Ambiguous: make([]bool, n),
		Coefficients: b, Intercept: make([]float64, p.Y.Cols), MisfitBefore: make([]float64, n), MisfitAfter: make([]float64, n),
		Reason: "the evidence was not weighed"}, nil
}
