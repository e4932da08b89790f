package checks

import (
	"fmt"
	"math"

	"phaselab/figures"
	"phaselab/pipeline"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/stages/shuffled/measures"
	"phaselab/stages/shuffled/population"
)

const recursionSize = 10_000

// nearThreshold is the share by which a prediction may miss. Table 1's are closer than this from m = 40 on.
const nearThreshold = 0.05

var recursionBatch = experiment.ByProfile[int]{Quick: 3, Default: 40, Paper: 160} // generations in each batch

var recursionIsLate = verdict.Correction{
	Name: "recursion-is-late",
	Text: "Remark 2 takes the transition of (7) for that of full recovery. But (7) draws Ω and Ω̂ independently, whereas the costs in one row share x and w, as in (10). At n = 500 and m = 100 a population of 10000 has its transition 10 to 20% above the simulated threshold.",
}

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
		threshold := simulated.Value().Value
		return experiment.Result{
			Title:   "The recursion (7) through its transition",
			Caption: populationCaption(b, d, fmt.Sprintf("The population is %d. Left: the chance that rule (5) rejects a true edge in the last generation; where H drifts away it is 0.", d.Size), simulated.Method),
			Figure:  recursionFigure(runs, threshold), Checks: []verdict.Check{phasesCheck(runs), remark2Check(runs, threshold)},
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
	return verdict.Claim(verdict.Claimed, "two-phases",
		"The recursion (7) turns into a branching random walk where Theorem 1, applied to its own independent costs, gives a positive drift. Below that it rests, with errors.",
		append(comparisons, verdict.Fact(below > 0 && above > 0))...).
		Saying(fmt.Sprintf("It must rest at %d values of the snr below, and at %d above follow Theorem 1, within the population's lag.", below, above))
}

func remark2Check(runs []recursionRun, threshold float64) verdict.Check {
	from, to := 0.0, math.Inf(1)
	for _, r := range runs {
		if r.escapes() {
			to = min(to, r.SNR)
		} else {
			from, to = r.SNR, math.Inf(1)
		}
	}
	gap := max(0, from/threshold-1, 1-to/threshold)
	return verdict.Claim(verdict.Claimed, "remark2", "The transition of (7) is the threshold of full recovery (Remark 2).", verdict.Exactly(gap, 0).Within(nearThreshold)).
		Saying(fmt.Sprintf("The errors of (7) vanish between snr = %g and %g, and the simulated threshold is %.3f: at least %.0f%% apart. The limit is %g%%.", from, to, threshold, 100*gap, 100*nearThreshold)).
		Pinned(recursionIsLate, verdict.Exactly((from+to)/2/threshold, 1.15).Within(0.05))
}
