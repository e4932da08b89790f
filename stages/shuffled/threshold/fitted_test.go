package threshold

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"phaselab/pipeline/random"
	"phaselab/stages/shuffled/bisect"
	"phaselab/stages/shuffled/blind"
	"phaselab/stages/shuffled/hsearch"
	"phaselab/stages/shuffled/staircase"
)

// The fit takes log λ to be a line. The true curve here bends as much as any in Table 3: at p = 75, an
// independent NumPy implementation has 5%, 50% and 95% of trials fail at τₕ = 0.717, 0.753 and 0.777.
func TestFittedSearchMatchesRealSearches(t *testing.T) {
	const n, searches, fits = 500, 2000, 100
	rng := random.NewKey(1).Rand()
	recovers := func(moved, _ int) bool {
		x := min(float64(moved)/n-0.753, 0.1)
		return rng.Float64() < math.Exp(-math.Ln2*math.Exp(65.5*x-188*x*x))
	}
	for _, level := range []float64{0.05, 0.5, 0.96} {
		ends := make([]float64, searches)
		for i := range ends {
			ends[i] = float64(hsearch.Bisect(n, func(_, moved int) bool {
				passes, _ := bisect.Passes(100, level, func(t int) bool { return recovers(moved, t) })
				return passes
			})) / n
		}
		mean, std := stat.MeanStdDev(ends, nil)

		walk := staircase.Walk[blind.Estimator]{ErrorLevel: level, Trials: 275}
		walk.N = n
		var values, stds, errors []float64
		for range fits {
			walks := []staircase.Result{walk.Over(recovers), walk.Over(recovers), walk.Over(recovers), walk.Over(recovers)}
			got, err := FittedSearch{N: n, ErrorLevel: level, StepTrials: 100}.Run(t.Context(), walks)
			if err != nil {
				t.Fatal(err)
			}
			values, stds, errors = append(values, got.Value), append(stds, got.Std), append(errors, got.SE)
		}
		value, spread := stat.MeanStdDev(values, nil)
		se := stat.Mean(errors, nil)
		if math.Abs(value-mean) > se/2 || math.Abs(stat.Mean(stds, nil)/std-1) > 0.12 {
			t.Errorf("level %v: %v ± %v, want %v ± %v", level, value, stat.Mean(stds, nil), mean, std)
		}
		if math.Abs(se/spread-1) > 0.25 || se > std/math.Sqrt(5) {
			t.Errorf("level %v: se %v; the fits spread by %v, and a mean of five searches by %v", level, se, spread, std/math.Sqrt(5))
		}
	}
}
