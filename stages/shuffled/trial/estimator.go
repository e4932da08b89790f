// Package trial runs any estimator on draws of shuffled regression. All estimators get the same draws.
//
// Its stages, and the searches and curves built on it, are generic in the estimator's type. So it imports no
// estimator, and editing one reruns no trial of another.
package trial

import (
	"context"

	"phaselab/stages/shuffled/model"
)

// An Estimator matches the rows of Y to those of X. It is plain data, since its fields are part of a stage's key.
// It may also be Limited, Timed, Sized or Testable.
type Estimator interface {
	// Match returns, for each row of d.Y, its row of d.X. It must not change d, or read the truth in it.
	Match(ctx context.Context, d model.Draw) ([]int, error)
}

// A Limited estimator refuses some settings.
type Limited interface {
	Validate(law model.Regression) error
}

// A Timed estimator estimates the core-seconds of one trial near its threshold. The default is AssignmentSeconds.
type Timed interface {
	Seconds(law model.Regression) float64
}

// A Sized estimator estimates the peak memory of one trial. The default is AssignmentBytes.
type Sized interface {
	Bytes(law model.Regression) float64
}

// A Testable estimator can tell whether it would match every row, faster than by matching them.
type Testable interface {
	// NewTest returns a function that reports whether the truth is the estimator's only answer. It may keep scratch space,
	// and must serve the law at any noise.
	NewTest(law model.Regression) func(model.LazyDraw) bool
	TestCost(law model.Regression) Cost
}

// Validate reports a setting that cannot be drawn, or that the estimator refuses.
func Validate(e Estimator, law model.Regression) error {
	if err := law.Validate(); err != nil {
		return err
	}
	if limited, ok := e.(Limited); ok {
		return limited.Validate(law)
	}
	return nil
}
