// Package external makes an estimator of a user's Python or R function.
package external

import (
	"context"
	"math"

	"phaselab/pipeline/function"
	"phaselab/pipeline/random"
	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/trial"
)

// Estimator is a function of X and Y that returns, for each row of Y, its row of X.
type Estimator struct{ function.Function }

// Match calls it.
func (e Estimator) Match(ctx context.Context, d model.Draw) ([]int, error) {
	answer, err := e.Call(ctx, seedOf(d), function.Matrix(d.X), function.Matrix(d.Y))
	if err != nil {
		return nil, err
	}
	return e.Rows(answer, d.Y.Rows)
}

// seedOf makes a randomised estimator repeatable. X is drawn from the run's seed and the trial's number, and so stands for them.
func seedOf(d model.Draw) int32 {
	key := random.NewKey(0)
	for _, entry := range d.X.Col(0) {
		key = key.At(int(math.Float64bits(entry)))
	}
	return key.Rand().Int32()
}

// Seconds is a guess.
func (Estimator) Seconds(law model.Regression) float64 {
	return function.GuessedSeconds + trial.AssignmentSeconds(law)
}
