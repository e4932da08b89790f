package linkage

import (
	"cmp"
	"context"
	"slices"

	"phaselab/internal/numeric/assign"
	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/linalg"
	"phaselab/internal/numeric/matrix"
)

// predict returns X·B + intercept, where B is given for Oracle, and for Paper
// is XᵀY over the starting pairs.
func (p Problem) predict(w *linalg.Workspace) matrix.Dense {
	if p.Estimator == Paper {
		rows, partners := pairing{p.Start, filled(p.Y.Rows, 1.0)}.weighty()
		return product(w, p.X.N(), product(w, pickRows(p.X, partners).T(), pickRows(p.Y, rows).N()).N())
	}
	fitted := product(w, p.X.N(), p.Coefficients.N())
	for k, intercept := range p.Intercept {
		for j := range fitted.Col(k) {
			fitted.Col(k)[j] += intercept
		}
	}
	return fitted
}

// matchAsPrinted maximises the sum of yᵢ·fⱼ, as estimators (9) and (18) do.
// Oracle also charges half of each squared length, which makes it least
// squares; that changes nothing unless there are spare rows to choose among.
func (p Problem) matchAsPrinted(ctx context.Context) ([]int, error) {
	if p.Estimator == Paper {
		p.X, p.Y = centred(p.X), centred(p.Y) // its model has no intercept
	}
	fitted, match := p.predict(linalg.New(isa.Default())), filled(p.Y.Rows, -1)
	term := func(a matrix.Dense) []float64 {
		half := make([]float64, a.Rows)
		for k := 0; p.Estimator == Oracle && k < a.Cols; k++ {
			for i, v := range a.Col(k) {
				half[i] += v * v / 2
			}
		}
		return half
	}
	for _, b := range p.split() {
		y, f := pickRows(p.Y, b.y), pickRows(fitted, b.x)
		if len(b.x) == len(b.y) && p.Y.Cols == 1 {
			// On a line, sorting is optimal, and a general solver is at its slowest.
			ys := ascending(y.Data)
			for rank, t := range ascending(f.Data) {
				match[b.y[ys[rank]]] = b.x[t]
			}
			continue
		}
		solution, err := assign.Solve(ctx, assign.NewProduct(isa.Default(), y, f, term(y), term(f)))
		if err != nil {
			return nil, err
		}
		for k, t := range solution.Column {
			if t >= 0 {
				match[b.y[k]] = b.x[t]
			}
		}
	}
	return match, nil
}

func centred(a matrix.Dense) matrix.Dense {
	c := matrix.New(a.Rows, a.Cols)
	for k := range a.Cols {
		mean := sum(a.Col(k)) / float64(a.Rows)
		for i, v := range a.Col(k) {
			c.Set(i, k, v-mean)
		}
	}
	return c
}

func pickRows(a matrix.Dense, rows []int) matrix.Dense {
	picked := matrix.New(len(rows), a.Cols)
	for k := range a.Cols {
		from, to := a.Col(k), picked.Col(k)
		for r, i := range rows {
			to[r] = from[i]
		}
	}
	return picked
}

func ascending(values []float64) []int {
	order := indices(len(values))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
	return order
}
