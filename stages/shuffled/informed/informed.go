// Package informed is the paper's oracle estimator (9), which knows B, solved in full for any B.
// Package oracle is far faster, but takes only a diagonal B and only tells whether every row is matched.
package informed

import (
	"context"

	"phaselab/internal/numeric/assign"
	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
	"phaselab/stages/shuffled/model"
)

// Estimator is (9).
type Estimator struct{}

// Match solves the assignment between the rows of Y and of XB.
func (Estimator) Match(ctx context.Context, d model.Draw) ([]int, error) {
	fitted := matrix.New(d.Y.Rows, d.Y.Cols)
	d.B.Apply(matrix.NewMultiplier(isa.Default()), fitted, d.X)
	solution, err := assign.Solve(ctx, assign.NewProduct(isa.Default(), d.Y, fitted, nil, nil))
	return solution.Column, err
}
