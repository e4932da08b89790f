package checks

import (
	"fmt"
	"math"

	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/stages/shuffled/measures"
	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/probe"
	"phaselab/stages/shuffled/rivals"
	"phaselab/tables"
)

// The error rates allowed at a point that is predicted to have 5%.
const leastError, mostError = 0.03, 0.08

// A probeEffort is the trials at a point. Beyond so many rows they fall as 1/n, to save time.
type probeEffort struct{ trials, rows int }

var probeEfforts = experiment.ByProfile[probeEffort]{Quick: probeEffort{50, 2000}, Default: probeEffort{2000, 300}, Paper: probeEffort{2000, 2000}}

// A probed point is a predicted one, with the trials that were run at it.
type probed struct {
	rivals.Setting
	tables.Heading
	point    pipeline.Node[rivals.Point]
	failures pipeline.Node[estimate.Rate]
}

func probeAt(at experiment.Place, setting rivals.Setting, label string, point pipeline.Node[rivals.Point]) probed {
	effort := probeEfforts.In(at.Profile)
	stage := probe.Failures{Seed: at.Seed, Setting: setting, Trials: effort.trials * effort.rows / max(effort.rows, setting.N)}
	return probed{setting, tables.Heading{Name: at.Item, Label: label}, point, experiment.Then(at, stage, point)}
}

func (p probed) share() float64 { return float64(p.point.Value().Moved) / float64(p.N) }

func (p probed) percent() float64 { return 100 * p.failures.Value().Share() }

// inRange takes the standard error at the nearest rate allowed: that of a chance shortfall would be too small.
func inRange(r estimate.Rate) verdict.Comparison {
	nearest := min(mostError, max(leastError, r.Share()))
	rate := estimate.WithError(r.Share(), math.Sqrt(nearest*(1-nearest)/float64(r.Trials)))
	const level = measures.DefaultErrorLevel
	return verdict.Against(rate, level).Between(leastError-level, mostError-level)
}

// probeResult tabulates the points, and claims that each has about the error rate that was predicted.
func probeResult(b *experiment.Builder, title, setting, where string, probes []probed) experiment.Result {
	table := &tables.Table{Corner: "setting", Columns: []tables.Heading{{Name: "moved_share", Label: "τₕ"}, {Name: "snr", Label: "snr"}, {Name: "error", Label: "error rate"}}}
	var each []verdict.Comparison
	var all estimate.Rate
	for _, p := range probes {
		failures := p.failures.Value()
		cells := []estimate.Estimate{estimate.Exact(p.share()), estimate.Exact(p.point.Value().SNR), failures.Estimate()}
		experiment.AddRow(table, p.Name, p.Label, func(c int) estimate.Estimate { return cells[c] }).Decimals = 3
		each = append(each, inRange(failures).Labelled(p.Label))
		all.Hits, all.Trials = all.Hits+failures.Hits, all.Trials+failures.Trials
	}
	statement := fmt.Sprintf("%s, %g%% to %g%% of trials fail where our count of rivals predicts 5%%.", where, 100*leastError, 100*mostError)
	method := fmt.Sprintf("Error rates are those of trials at the predicted points, with their 95%% Wilson intervals. The rows have %s trials.",
		list("%.0f", probes, func(p probed) float64 { return float64(p.failures.Value().Trials) }))
	return experiment.Result{
		Title: title, Caption: b.Caption(setting, measures.RivalsMethod, method), Table: table,
		Checks: []verdict.Check{
			verdict.Claim(verdict.Ours, "error-rate", statement, append(each, inRange(all).Labelled("all together"))...).
				Saying(fmt.Sprintf("The rates are %s, and %.1f%% together.", list("%.1f%%", probes, probed.percent), 100*all.Share())),
		},
	}
}

// elsewhere spans the count's range with settings that it was not developed on.
var elsewhere = []struct {
	rivals.Setting
	moved []int // at which to predict the snr; without any, the h is predicted, for no noise
}{
	{rivals.Setting{N: 200, P: 50, Spectrum: model.Spectrum{1, 0.6}}, []int{6, 80}},
	{rivals.Setting{N: 240, P: 12, Spectrum: equalSpectrum}, []int{100}},
	{rivals.Setting{N: 300, P: 120, Spectrum: model.Spectrum{1, 0.8, 0.5}}, nil},
	{rivals.Setting{N: 400, P: 60, Spectrum: model.Spectrum{1, 0.5}}, []int{0}},
	{rivals.Setting{N: 700, P: 49, Spectrum: model.Spectrum{1, 0.5, 0.5}}, nil},
	{rivals.Setting{N: 1000, P: 60, Spectrum: model.Spectrum{1, 0.5}}, []int{500}},
	{rivals.Setting{N: 2000, P: 100, Spectrum: equalSpectrum}, nil},
}

func noiseless(setting rivals.Setting) rivals.Allowed {
	return rivals.Allowed{Setting: setting, SNR: math.Inf(1), ErrorLevel: measures.DefaultErrorLevel}
}

// RivalsElsewhere runs trials at the predicted 5% point, away from the paper's settings.
func RivalsElsewhere(b *experiment.Builder) func() experiment.Result {
	var probes []probed
	for _, e := range thinned(b, elsewhere) {
		name := fmt.Sprintf("n=%d/p=%d", e.N, e.P)
		label := fmt.Sprintf("n = %d, p = %d, singular values %s", e.N, e.P, list("%g", e.Spectrum, func(v float64) float64 { return v }))
		if at := b.At(name); e.moved == nil {
			probes = append(probes, probeAt(at, e.Setting, label, predict(at, noiseless(e.Setting))))
		}
		for _, moved := range e.moved {
			at, stage := b.At(fmt.Sprint(name, "/moved=", moved)), rivals.Needed{Setting: e.Setting, Moved: moved, ErrorLevel: measures.DefaultErrorLevel}
			probes = append(probes, probeAt(at, e.Setting, fmt.Sprint(label, ", h = ", moved), predict(at, stage)))
		}
	}
	return func() experiment.Result {
		r := probeResult(b, "The error rate where the count of rivals predicts 5%", "m = p and the estimator is (18)", "At settings that it was not developed on", probes)
		r.Notes = []string{"Where h is given, the snr is predicted. Elsewhere there is no noise, and τₕ is predicted."}
		return r
	}
}

// CyclesOfPi shows how the lengths of the cycles of Π move the threshold.
func CyclesOfPi(b *experiment.Builder) func() experiment.Result {
	const n, p = 250, 50
	kinds := []struct {
		length      int
		name, label string
	}{{2, "length=2", "swaps"}, {3, "length=3", "cycles of 3 rows"}, {0, "uniform", "uniform, as in the paper"}, {n, "one", "one cycle"}}
	var probes []probed
	for _, k := range kinds {
		at, setting := b.At(k.name), rivals.Setting{N: n, P: p, Spectrum: equalSpectrum, CycleLength: k.length}
		probes = append(probes, probeAt(at, setting, k.label, predict(at, noiseless(setting))))
	}
	swaps, uniform := probes[0], probes[2]
	crossed := probeAt(b.At("swaps at the uniform threshold"), swaps.Setting, "", uniform.point)
	return func() experiment.Result {
		r := probeResult(b, "How the cycles of Π move the threshold", fmt.Sprintf("n = %d, m = p = %d, B = I and there is no noise", n, p), "Whatever the cycles of Π", probes)
		r.Table.Corner = "Π"
		r.Notes = []string{"Each τₕ is the largest that is predicted to keep errors to 5%. A short cycle can be left in place whole, at the cost of no other wrong match."}
		r.Checks = append(r.Checks, verdict.Claim(verdict.Ours, "swaps-are-harder", "With as many rows moved, a Π made of swaps is recovered less often than a uniform one.",
			verdict.Compare(crossed.failures.Value().Estimate(), uniform.failures.Value().Estimate()).Exceeds()).
			Saying(fmt.Sprintf("At τₕ = %.3f, %.0f%% and %.0f%% of trials fail. Swaps need τₕ to be %.3f at most.", uniform.share(), crossed.percent(), uniform.percent(), swaps.share())))
		return r
	}
}
