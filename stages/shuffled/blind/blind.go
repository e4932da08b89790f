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
	fit(matrix.NewMultiplier(isa.Default()), &estimate, &u, d.X, d.Y)
	solution, err := assign.Solve(ctx, assign.NewProduct(isa.Default(), u, d.X, nil, nil))
	return solution.Column, err
}

// fit sets estimate to YᵀX, and u to Y(YᵀX).
func fit(multiplier *matrix.Multiplier, estimate, u *matrix.Dense, x, y matrix.Dense) {
	multiplier.SetProduct(estimate, y.T(), x.N())
	multiplier.SetProduct(u, y.N(), estimate.N())
}

// NewTest returns the search for a negative cycle, which solves no assignment.
func (Estimator) NewTest(law model.Regression) func(model.LazyDraw) bool {
	return newCycleTest(isa.Default(), law.N, law.P).recovers
}

// TestCost is that of a trial that recovers, on a fast core.
func (Estimator) TestCost(law model.Regression) trial.Cost {
	n, p, m := float64(law.N), float64(law.P), float64(law.M)
	drawn, left, mixing := p, p, 0.0 // the columns that are drawn, those of the left factor, and the multiplications that B takes
	if law.Noise > 0 {
		drawn += m
	}
	rows := p // of the matrix that a full B multiplies
	if law.Noise > 0 || !avoidingYPays(law.N, law.P, law.M) {
		left, rows = m, n
	}
	if law.Signal == model.Gaussian {
		mixing = 2 * rows * p * m
	}
	perPair := 3e-11 + float64(2e-12*p)
	perRow := 6e-8 + float64(1.3e-9*drawn) + float64(1.8e-11*p*left) + float64(n*perPair)
	return trial.Cost{Seconds: 1e-6 + float64(n*perRow) + float64(1.8e-11*mixing), Bytes: testBytes(law)}
}

// testBytes allows for a test in float32 that has to be done again in float64.
func testBytes(law model.Regression) float64 {
	n, p, m := float64(law.N), float64(law.P), float64(law.M)
	bytes := law.Bytes() + 8*((2*n+m)*p+8*n) + 1<<19 + screen.Bytes(law.N, law.P, 1) + cycle.Bytes(law.N)
	if law.P >= leastFloat32 {
		bytes += 3.25*matrix.Bytes32(law.P, law.N) + matrix.Bytes32(law.M, law.N) + 5*matrix.Bytes32(law.P, max(law.P, law.M))
		bytes += 8 * (6*n + exactBatch*(2*n+3*p+m))
	}
	return bytes
}
