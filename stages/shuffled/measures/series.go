package measures

import (
	"maps"
	"math"
	"slices"

	"phaselab/pipeline"
	"phaselab/pipeline/experiment"
	"phaselab/stages/shuffled/hsearch"
	"phaselab/stages/shuffled/noisy"
	"phaselab/stages/shuffled/oracle"
	"phaselab/stages/shuffled/staircase"
	"phaselab/stages/shuffled/threshold"
	"phaselab/stages/shuffled/trial"
)

// The results of one trial, by the names under which they are exported.
const (
	recovered   = "recovered"
	matchedRows = "matched"
	criticalSNR = "critical_snr"
	drawNumber  = "draw"
	foundMoved  = "found_moved_share"
	triedMoved  = "tried_moved"
	foundSNR    = "found_snr"
)

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// series reads the first trials with so many rows moved from the shards behind a node.
func (e stagesOf[E]) series(r request, node pipeline.Handle, averaged string, moved, trials int) experiment.Series {
	return e.seriesOf(r, node, averaged, moved, span{0, trials})
}

// A span is the trials from start up to end.
type span struct{ start, end int }

func (stagesOf[E]) seriesOf(r request, node pipeline.Handle, averaged string, moved int, trials span) experiment.Series {
	first := func(s trial.Shard[E]) int {
		if s.Moved != moved || s.First < trials.start {
			return trials.end
		}
		return s.First
	}
	read := func(right int) experiment.Trial {
		if averaged == recovered {
			return experiment.Only(recovered, indicator(right == r.law.N))
		}
		return experiment.Only(matchedRows, float64(right)/float64(r.law.N))
	}
	return experiment.Series{Draws: "regression", Averaged: averaged, Trials: experiment.ShardedTrials(node, trials.end, first, read)}
}

// curveSeries has a series for each point that a curve has reached. The trials after the
// first so many are those that found the transition, which are not plotted, and then those of the tails.
func (e stagesOf[E]) curveSeries(r request, node pipeline.Handle, trials int) (all []experiment.Series) {
	points := map[int]span{}
	for shard := range pipeline.Sources[trial.Shard[E]](node) {
		if shard.First < trials {
			points[shard.Moved] = span{0, trials}
		} else if shard.First > trials {
			points[shard.Moved] = span{shard.First, shard.First + shard.Count}
		}
	}
	for _, moved := range slices.Sorted(maps.Keys(points)) {
		s := e.seriesOf(r, node, recovered, moved, points[moved])
		s.Averaged, s.Setting = "", Moved.Is(moved)
		all = append(all, s)
	}
	return all
}

// oracleSeries gives each trial's critical snr, and where trials share draws, the number of its draw.
func oracleSeries(node pipeline.Handle, pool threshold.Pool) experiment.Series {
	read := func(critical float64) experiment.Trial { return experiment.Only(criticalSNR, critical) }
	trials := experiment.ShardedTrials(node, pool.Trials, firstOfOracle, read)
	if pool.Turns == 0 {
		return experiment.Series{Draws: Oracle, Trials: trials}
	}
	return experiment.Series{Draws: "rotated", Trials: func(yield func(experiment.Trial) bool) {
		for t := range trials {
			t.Names, t.Results = append(t.Names, drawNumber), append(t.Results, float64(t.Number/pool.Turns+1))
			if !yield(t) {
				return
			}
		}
	}}
}

// oracleRecoveries also tells whether that is below the setting's snr.
func oracleRecoveries(node pipeline.Handle, trials int, snr float64) experiment.Series {
	read := func(critical float64) experiment.Trial {
		return experiment.Trial{Names: []string{recovered, criticalSNR}, Results: []float64{indicator(snr > critical), critical}}
	}
	return experiment.Series{Draws: Oracle, Averaged: recovered, Trials: experiment.ShardedTrials(node, trials, firstOfOracle, read)}
}

func firstOfOracle(s oracle.Shard) int { return s.First }

// searchSeries takes each search as one trial, since a search keeps only where it ended.
func searchSeries[Result any](searches []pipeline.Node[Result], name string, end func(Result) float64) experiment.Series {
	return experiment.Series{Draws: name, Averaged: name, Trials: func(yield func(experiment.Trial) bool) {
		for number, search := range searches {
			if !search.Done() {
				continue
			}
			t := experiment.Only(name, end(search.Value()))
			if t.Number = number; !yield(t) {
				return
			}
		}
	}}
}

// staircaseSeries numbers the trials through all the walks, and gives each one's h as a result, since the walk chose it.
func staircaseSeries(walks []pipeline.Node[staircase.Result]) experiment.Series {
	return experiment.Series{Draws: "staircase", Trials: func(yield func(experiment.Trial) bool) {
		for number, walk := range walks {
			if !walk.Done() {
				continue
			}
			for i, step := range walk.Value().Steps {
				results := []float64{float64(step.Moved), indicator(step.Recovered)}
				if !yield(experiment.Trial{Number: number*staircaseTrials + i, Names: []string{triedMoved, recovered}, Results: results}) {
					return
				}
			}
		}
	}}
}

func (r request) endOfMovedSearch(search hsearch.Result) float64 {
	if search.Moved == hsearch.None {
		return math.NaN()
	}
	return float64(search.Moved) / float64(r.law.N)
}

func endOfNoisySearch(search noisy.Result) float64 {
	switch search.Outcome {
	case noisy.Found:
		return search.SNR
	case noisy.FailsNoiseless:
		return math.Inf(1)
	default:
		return math.NaN()
	}
}
