package checks

import (
	"fmt"
	"math"

	"phaselab/figures"
	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/stages/shuffled/measures"
	"phaselab/stages/shuffled/population"
)

const recursionSize = 10_000

var recursionBatch = experiment.ByProfile[int]{Quick: 3, Default: 40, Paper: 160} // generations in each batch

// A recursionRun is (7) at one snr.
type recursionRun struct {
	population.Setting
	pipeline.Node[population.Outcome]
}

// escapes reports whether H has left the range of Ω, so that rule (5) keeps every true edge.
func (r recursionRun) escapes() bool { return r.Value().Miss == 0 }

// Recursion follows (7) through its transition.
func Recursion(b *experiment.Builder) func() experiment.Result {
	simulated := b.At("simulated threshold").Measure(measures.Threshold, sized(populationN, populationM))
	var runs []recursionRun
	var d population.Dynamics
	for hundredths := 20; hundredths <= 44; hundredths++ {
		d = dynamics(b, float64(hundredths)/100, recursionSize, recursionBatch)
		runs = append(runs, recursionRun{d.Setting, experiment.Add(b.At(fmt.Sprint("snr = ", d.SNR)), "populations", population.Recursion{Dynamics: d})})
	}
	return func() experiment.Result {
		threshold := simulated.Value()
		return experiment.Result{
			Title:   "The recursion (7) through its transition",
			Caption: populationCaption(b, d, fmt.Sprintf("The population is %d. Left: the chance that rule (5) rejects a true edge in the last generation; where H drifts away it is 0.", d.Size), simulated.Method),
			Figure:  recursionFigure(runs, threshold.Value), Checks: []verdict.Check{phasesCheck(runs), lateCheck(runs, threshold)},
		}
	}
}

func recursionFigure(runs []recursionRun, threshold float64) *figures.Figure {
	miss := figures.Series{Name: "population dynamics for (7)", Kind: figures.Dots}
	drift := miss
	apart := figures.Series{Name: "Theorem 1, independent costs", Style: 1}
	shared := figures.Series{Name: "Theorem 1, Ξ of (10)", Style: 2}
	for _, r := range runs {
		miss.Points = append(miss.Points, bare(r.SNR, r.Value().Miss, r.Value().MissSE))
		drift.Points = append(drift.Points, experiment.FigurePoint(r.SNR, r.Value().Drift))
		apart.Points = append(apart.Points, figures.Exact(r.SNR, r.RecursionLimit().Drift))
		shared.Points = append(shared.Points, figures.Exact(r.SNR, r.WalkLimit().Drift))
	}
	x := figures.Axis{Label: "snr", Min: 0.19, Max: 0.45}
	marks := []figures.Mark{{Name: "simulated threshold", X: threshold, Style: figures.Neutral}}
	return &figures.Figure{Columns: 2, Panels: []figures.Panel{
		{Name: "misses", X: x, Y: figures.Axis{Label: "true edges rejected", Log: true, Min: 1e-5, Max: 1}, Series: []figures.Series{miss}, Marks: marks},
		{Name: "drift", X: x, Y: figures.Axis{Label: "drift of H", Min: -10, Max: 20}, Series: []figures.Series{drift, apart, shared}, Marks: marks},
	}}
}

// phasesCheck leaves out the snr at which the lag alone could turn the drift's sign.
func phasesCheck(runs []recursionRun) verdict.Check {
	var comparisons []verdict.Comparison
	var below, above int
	for _, r := range runs {
		switch limit := r.RecursionLimit(); {
		case limit.Drift > 0:
			above++
			comparisons = append(comparisons, verdict.Fact(r.escapes()), withinLag(r.Value().Drift, limit, recursionSize))
		case limit.Drift+limit.Lag(recursionSize) < 0:
			below++
			comparisons = append(comparisons, verdict.Fact(!r.escapes()), verdict.Against(r.Value().Drift, 0))
		}
	}
	return verdict.Claim(verdict.Ours, "two-phases",
		"The recursion (7) has two phases. At a low snr its messages come to rest, and some rows are mismatched. At a high snr they drift away, at the speed that Theorem 1 gives for independent costs.",
		append(comparisons, verdict.Fact(below > 0 && above > 0))...).
		Saying(fmt.Sprintf("This is tested at %d values of the snr below the transition and %d above it, allowing for the finite population.", below, above))
}

// lateCheck measures a gap at one finite size. OracleLimit shows it closing.
func lateCheck(runs []recursionRun, threshold estimate.Estimate) verdict.Check {
	from, to := 0.0, math.Inf(1)
	for _, r := range runs {
		if r.escapes() {
			to = min(to, r.SNR)
		} else {
			from, to = r.SNR, math.Inf(1)
		}
	}
	const least, most = 0.1, 0.2
	late := verdict.Compare(estimate.WithError((from+to)/2, (to-from)/math.Sqrt(12)), threshold).Between(least*threshold.Value, most*threshold.Value)
	statement := fmt.Sprintf("At n = %d and m = %d, the transition of (7) still lies %g to %g%% above the threshold, since (7) takes the costs within a row as independent.", populationN, populationM, 100*least, 100*most)
	return verdict.Claim(verdict.Ours, "finite-size-gap", statement, late).
		Saying(fmt.Sprintf("The errors of (7) vanish between snr = %g and %g, and the simulated threshold is %.3f. The gap closes as n grows, as check-oracle-limit shows.", from, to, threshold.Value))
}
