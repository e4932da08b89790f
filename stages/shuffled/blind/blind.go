// Package blind is the paper's estimator (18), which does not know B. It maximises ⟨Π, YYᵀXXᵀ⟩.
package blind

import (
	"context"

	"phaselab/internal/numeric/assign"
	"phaselab/internal/numeric/cycle"
	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/screen"
	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/trial"
)

// Estimator is (18).
type Estimator struct{}

var _ trial.Testable = Estimator{}

// Match solves the assignment between the rows of Y(YᵀX) and of X.
func (Estimator) Match(ctx context.Context, d model.Draw) ([]int, error) {
	var estimate, u matrix.Dense
	fit(matrix.NewMultiplier(isa.Default()), &estimate, &u, d)
	solution, err := assign.Solve(ctx, assign.NewProduct(isa.Default(), u, d.X, nil, nil))
	return solution.Column, err
}

// fit sets estimate to YᵀX, and u to Y(YᵀX).
func fit(multiplier *matrix.Multiplier, estimate, u *matrix.Dense, d model.Draw) {
	estimate.Resize(d.Y.Cols, d.X.Cols)
	u.Resize(d.X.Rows, d.X.Cols)
	multiplier.Mul(*estimate, d.Y.T(), d.X.N())
	multiplier.Mul(*u, d.Y.N(), estimate.N())
}

// NewTest returns the search for a negative cycle, which solves no assignment.
func (Estimator) NewTest(law model.Regression) func(model.Draw) bool {
	return newCycleTest(isa.Default(), law.N, law.P, law.M).recovers
}

// TestCost is that of a trial that recovers, on a fast core.
func (Estimator) TestCost(law model.Regression) trial.Cost {
	n, p, m := float64(law.N), float64(law.P), float64(law.M)
	products := 2.2e-11 // two in float32
	if law.Signal == model.Gaussian {
		products += 1.8e-11
	}
	perRow := 3e-8 + float64(1e-9*(p+m)) + float64(products*p*m) + float64(n*(3e-11+float64(4e-12*p)))
	return trial.Cost{
		Seconds: 1e-6 + float64(n*perRow),
		Bytes:   law.Bytes() + 8*((n+m+64)*(p+16)+8*n+m) + 1<<19 + 1024*(p+64) + screen.Bytes(law.N, law.P, 1) + cycle.Bytes(law.N),
	}
}
