package descent

import (
	"fmt"
	"math"

	"phaselab/pipeline"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/stages/descent/forecast"
)

// A knownMinimum is the bottom of a curve of Theorem 1, from a NumPy implementation of ours. The paper prints none.
type knownMinimum struct {
	kappa  float64
	at     int
	mse    float64
	digits int // of mse that are known
}

var (
	minimaOverN = []knownMinimum{{1e2, 32, 0.840605, 6}, {1e5, 58, 0.508587, 6}}
	minimaOverD = []knownMinimum{{1e2, 313, 0.8427, 4}, {1e5, 174, 0.5099, 4}}
)

func (want knownMinimum) check(over, regime string, got forecast.Minimum) verdict.Check {
	statement := fmt.Sprintf("With %s and condition number %.0f, the error of Theorem 1 dips to %g at %s = %d. That beats the error of 1 from guessing zero for every weight.", regime, want.kappa, want.mse, over, want.at)
	check := verdict.Claim(verdict.Ours, fmt.Sprintf("minimum-kappa-%g", want.kappa), statement,
		verdict.Exactly(got.At, want.at), verdict.Exactly(got.MSE, want.mse).RoundsTo(math.Pow10(-want.digits)))
	return check.
		Saying(fmt.Sprintf("The least error is %.8f, at %s = %d. The digits that it must match are from a separate NumPy implementation of ours, not from the paper.", got.MSE, over, got.At))
}

func figure2(b *experiment.Builder) func() experiment.Result {
	g := b.Grid(b.Load(figure2File))
	n, maxD := N.Of(g.Setting), 0
	for _, d := range g.Across() {
		maxD = max(maxD, int(d.Number))
	}
	minima := map[knownMinimum]pipeline.Node[forecast.Minimum]{}
	for _, want := range minimaOverD {
		minima[want] = experiment.Add(b.At(fmt.Sprintf("κ = %g", want.kappa)), "minima", forecast.BestDimension{N: n, MaxD: maxD, Kappa: want.kappa})
	}
	return func() experiment.Result {
		r := g.Result()
		panel := &r.Figure.Panels[0]
		panel.X.Label = "d/n"
		for _, series := range panel.Series {
			for i := range series.Points {
				series.Points[i].X /= float64(n)
			}
		}
		for _, want := range minimaOverD {
			r.Checks = append(r.Checks, want.check("d", "more features than rows", minima[want].Value()))
		}
		return r
	}
}
