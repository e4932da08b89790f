package stages

import (
	"fmt"
	"math"

	"phaselab/figures"
	"phaselab/pipeline"
	"phaselab/stages/shuffled/population"
)

const recursionSize = 10_000

// nearThreshold is the share by which a prediction may miss. Table 1's are closer than this from m = 40 on.
const nearThreshold = 0.05

var recursionIsLate = Correction{
	Name: "recursion-is-late",
	Text: "Remark 2 takes the transition of (7) for that of full recovery. But (7) draws Ω and Ω̂ independently, whereas the costs in one row share x and w, as in (10). At n = 500 and m = 100 a population of 10000 has its transition 10 to 20% above the simulated threshold.",
}

// A recursed is the recursion at one snr.
type recursed struct {
	population.Setting
	pipeline.Node[population.Outcome]
}

// escapes reports whether H has left the range of Ω, so that rule (5) keeps every true edge.
func (r recursed) escapes() bool { return r.Value().Miss == 0 }

// checkRecursion follows (7) through its transition.
func (b *Builder) checkRecursion() (Pending, error) {
	pending := Pending{Name: "check-recursion"}
	pt, err := Setting{N: new(populationN), M: new(populationM)}.resolve()
	if err != nil {
		return Pending{}, err
	}
	simulated, err := quantileThreshold(site{b, pending.Name, "simulated threshold"}, pt)
	if err != nil {
		return Pending{}, err
	}
	pending.Nodes = append(pending.Nodes, simulated.node)
	var runs []recursed
	var d population.Dynamics
	for hundredths := 20; hundredths <= 44; hundredths++ {
		d = b.dynamics(float64(hundredths)/100, recursionSize, b.Profile.populationBatch)
		label := pipeline.Label{Group: pending.Name + " populations", Item: fmt.Sprint("snr = ", d.SNR)}
		node := pipeline.Add(b.Graph, label, population.Recursion{Dynamics: d})
		runs, pending.Nodes = append(runs, recursed{d.Setting, node}), append(pending.Nodes, node)
	}
	pending.Finish = func() Output {
		threshold := simulated.value().Value
		return Output{
			Name: pending.Name, Title: "The recursion (7) through its transition",
			Caption: b.populationCaption(d, fmt.Sprintf("The population is %d. Left: the chance that rule (5) rejects a true edge in the last generation; where H drifts away it is 0.", d.Size), simulated.method),
			Figure:  recursionFigure(runs, threshold), Claims: []Claim{phasesClaim(runs), remark2Claim(runs, threshold)},
		}
	}
	return pending, nil
}

func recursionFigure(runs []recursed, threshold float64) *figures.Figure {
	miss := figures.Series{Name: "population dynamics for (7)", Kind: figures.Dots}
	drift := miss
	apart := figures.Series{Name: "Theorem 1, independent costs", Style: 1}
	shared := figures.Series{Name: "Theorem 1, Ξ of (10)", Style: 2}
	for _, r := range runs {
		miss.Points = append(miss.Points, unbarredPoint(r.SNR, r.Value().Miss, r.Value().MissSE))
		drift.Points = append(drift.Points, estimatePoint(r.SNR, r.Value().Drift))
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

// phasesClaim leaves out the snr at which the lag alone could turn the drift's sign.
func phasesClaim(runs []recursed) Claim {
	var below, resting, above, following int
	for _, r := range runs {
		switch limit := r.RecursionLimit(); {
		case limit.Drift > 0:
			above++
			if r.escapes() && withinLag(r.Value().Drift, limit, recursionSize) {
				following++
			}
		case limit.Drift+limit.Lag(recursionSize) < 0:
			below++
			if drift := r.Value().Drift; !r.escapes() && math.Abs(drift.Value) <= driftNoise*drift.SE {
				resting++
			}
		}
	}
	return Claim{
		Name:      "two-phases",
		Statement: "The recursion (7) turns into a branching random walk where Theorem 1, applied to its own independent costs, gives a positive drift. Below that it rests, with errors.",
		Evidence: fmt.Sprintf("It rests at %d of %d values of the snr below, and at %d of %d above it follows Theorem 1, within the population's lag and %d standard errors. All must.",
			resting, below, following, above, driftNoise),
		Holds: below > 0 && above > 0 && resting == below && following == above,
	}
}

func remark2Claim(runs []recursed, threshold float64) Claim {
	from, to := 0.0, math.Inf(1)
	for _, r := range runs {
		if r.escapes() {
			to = min(to, r.SNR)
		} else {
			from, to = r.SNR, math.Inf(1)
		}
	}
	gap := max(0, from/threshold-1, 1-to/threshold)
	claim := Claim{
		Name:      "remark2",
		Statement: "The transition of (7) is the threshold of full recovery (Remark 2).",
		Evidence: fmt.Sprintf("The errors of (7) vanish between snr = %g and %g, and the simulated threshold is %.3f: at least %.0f%% apart. The limit is %g%%.",
			from, to, threshold, 100*gap, 100*nearThreshold),
		Holds: gap <= nearThreshold,
	}
	const recorded, within = 1.15, 0.05
	if !claim.Holds && math.Abs((from+to)/2/threshold-recorded) <= within {
		claim.Correction = &recursionIsLate
	}
	return claim
}
