// Command bootstrap is the artifact of a small study: how often do bootstrap intervals cover the mean?
package main

import (
	"embed"
	"os"
	"slices"

	"phaselab/pipeline/artifact"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/random"
	"phaselab/pipeline/verdict"
)

// The program carries its own source, so that cache keys describe the code that really runs.
//
//go:embed *.go go.mod *.toml published.csv
var source embed.FS

func main() {
	os.Exit(artifact.Main(source, artifact.Paper{
		Title:    "Coverage of bootstrap intervals",
		Measures: []experiment.Measure{coverage},
		Outputs:  []artifact.Output{artifact.FromFile("table1.toml", addClaim).Against("published.csv")},
	}))
}

// The keys that an experiment file can set or sweep.
var (
	size     = experiment.Key[int]{Name: "n", Help: "the size of a sample", Required: true, Min: 2, Max: 100_000}
	law      = experiment.Key[string]{Name: "law", Help: "the law of the data", Choices: []string{"normal", "exponential"}}
	interval = experiment.Key[string]{Name: "interval", Help: "the kind of interval", Choices: []string{"percentile", "basic"}}
)

var trials = experiment.ByProfile[int]{Quick: 250, Default: 5000, Paper: 20_000}

var coverage = experiment.Measure{
	Name:     "coverage",
	Help:     "the share of 95% intervals that hold the true mean",
	Quantity: experiment.Quantity{Label: "coverage", Share: true},
	Keys:     experiment.Keys{size, law, interval, experiment.Trials, experiment.Precision},
	Add: func(at experiment.Place, s experiment.Setting) (experiment.Cell, error) {
		t := trial{N: size.Of(s), Exponential: law.Of(s) == "exponential", Basic: interval.Of(s) == "basic"}
		return experiment.Mean(at, t, experiment.Trials.Or(s, trials.In(at.Profile)))
	},
}

// A trial draws one sample and builds an interval from it. Its result depends on its fields and its key alone.
type trial struct {
	N                  int
	Exponential, Basic bool
}

// Of 199 sorted means of resamples, the 5th from each end bound the middle 95%.
const resamples, tail = 199, 5

// Seconds feeds the time estimate, and decides what is worth sending to a cluster.
func (t trial) Seconds() float64 { return 2e-9 * float64(resamples*t.N) }

// Run returns 1 if the interval covers the true mean, which is 0.
func (t trial) Run(key random.Key) float64 {
	draws, sample := key.Stream(), make([]float64, t.N)
	for i := range sample {
		if t.Exponential {
			sample[i] = draws.Exponential() - 1
		} else {
			sample[i] = draws.Normal()
		}
	}
	means := make([]float64, resamples)
	for r := range means {
		for range t.N {
			means[r] += sample[draws.IntN(t.N)]
		}
		means[r] /= float64(t.N)
	}
	slices.Sort(means)
	low, high := means[tail-1], means[resamples-tail]
	if t.Basic {
		mean := estimate.Mean(sample).Value
		low, high = mean+mean-high, mean+mean-low
	}
	if low <= 0 && 0 <= high {
		return 1
	}
	return 0
}

// addClaim tests a sentence of the study on the table's numbers.
func addClaim(g *experiment.Grid, r *experiment.Result) {
	var shortfalls []verdict.Comparison
	for _, line := range g.Lines {
		shortfalls = append(shortfalls, verdict.Compare(estimate.Exact(0.95), line.Cells[0].Value()).Exceeds())
	}
	claim := verdict.Claim(verdict.Claimed, "undercover", "In the smallest samples, every interval covers the mean less often than 95% of the time.", shortfalls...)
	r.Checks = append(r.Checks, claim.Saying("This is the first column of the table."))
}
