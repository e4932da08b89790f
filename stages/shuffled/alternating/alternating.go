// Package alternating is the default method of the recover command, as an estimator.
// It is a package apart so that a change to that method reruns none of the paper's own results.
package alternating

import (
	"context"

	"phaselab/internal/linkage"
	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/trial"
)

// Estimator alternates between fitting B and matching the rows.
type Estimator struct{}

// Match runs the method.
func (Estimator) Match(ctx context.Context, d model.Draw) ([]int, error) {
	return linkage.Match(ctx, linkage.Problem{X: d.X, Y: d.Y})
}

// Validate reports sizes that the method refuses.
func (Estimator) Validate(law model.Regression) error {
	return linkage.Check(law.N, law.N, law.P, law.M)
}

// Seconds allows for the twenty or so assignments of a trial near the threshold.
func (Estimator) Seconds(law model.Regression) float64 { return 20 * trial.AssignmentSeconds(law) }

// Bytes allows for whitened copies of the data, and their covariances.
func (Estimator) Bytes(law model.Regression) float64 {
	width := float64(law.P + law.M)
	return trial.AssignmentBytes(law) + 64*width*(float64(law.N)+width)
}
