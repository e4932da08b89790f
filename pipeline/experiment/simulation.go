package experiment

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"phaselab/internal/fault"
	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/function"
	"phaselab/pipeline/montecarlo"
)

// A Probe asks a function for one trial, by which a run tells whether it still answers as it did.
type Probe struct {
	Label   pipeline.Label // of the first cell that uses the function
	Setting Setting        // and its setting
	// Ask runs the first trial of a setting, which may come from an earlier run of another file.
	Ask func(context.Context, Setting) (function.Answer, error)
}

// Function returns one of the experiment file's functions, for use in a stage, and keeps the first probe of it that is offered.
func (at Place) Function(name string, s Setting, ask func(context.Context, function.Function, Setting) (function.Answer, error)) (function.Function, error) {
	f, known := at.Functions[name]
	if !known {
		return f, fault.Input("%s is a function, and only an experiment file that is named on the command line may have those", name)
	}
	if _, probed := at.Probes[f]; !probed {
		at.Probes[f] = Probe{at.label("trials"), s, func(ctx context.Context, s Setting) (function.Answer, error) { return ask(ctx, f, s) }}
	}
	return f, nil
}

var simulationTrials = ByProfile[int]{Quick: 100, Default: 1000, Paper: 10_000}

// simulation is the measure of a user's function: the mean of what it returns, or of one field of that.
// It is given every key of its setting, whatever other measures make of them.
func simulation(name, field string, all []key) Measure {
	keys := Keys{Trials, Precision}
	for _, k := range all {
		keys = append(keys, key{Declaration{Name: k.Name}, k.kind})
	}
	result := cmp.Or(field, name)
	add := func(at Place, s Setting) (Cell, error) {
		of := func(f function.Function, s Setting) function.Simulation {
			return function.Simulation{Function: f, Seed: at.Seed, Setting: arguments(s)}
		}
		f, err := at.Function(name, s, func(ctx context.Context, f function.Function, s Setting) (function.Answer, error) {
			return of(f, s).Trial(ctx, 0)
		})
		mean := fieldMean{Field: field, Trials: Trials.Or(s, simulationTrials.In(at.Profile))}
		shards := of(f, s).Shards(mean.Trials)
		node := Then(at, mean, Repeat(at, len(shards), func(i int) function.Shard { return shards[i] })...)
		trials := ShardedTrials(node, mean.Trials, func(s function.Shard) int { return s.First }, func(a function.Answer) Trial {
			if len(a.Names) == 0 {
				a.Names = []string{name}
			}
			return Trial{Names: a.Names, Results: a.Numbers}
		})
		method := fmt.Sprintf("Values from %s are the mean of %d trials.", f, mean.Trials)
		return Computed(node, method).With(Series{Averaged: result, Trials: trials}), cmp.Or(err, at.Graph.Err())
	}
	return Measure{Name: name, Help: "the mean of a function's trials", Quantity: Quantity{Label: result, mayBeRate: true}, Keys: keys, Add: add}
}

var argumentKinds = map[Kind]function.Kind{
	Whole: function.Whole, Real: function.Real, Word: function.Text, List: function.Reals, wholeList: function.Wholes, truth: function.Truth,
}

func arguments(s Setting) (list []function.Argument) {
	for _, name := range slices.Sorted(maps.Keys(s.Without(Trials, Precision))) {
		a := function.Argument{Name: name, Kind: argumentKinds[s[name].Kind]}
		switch a.Kind {
		case function.Text:
			a.Text = s[name].Text
		case function.Reals, function.Wholes:
			a.Numbers = s[name].List
		default:
			a.Numbers = []float64{s[name].Number}
		}
		list = append(list, a)
	}
	return list
}

// fieldMean averages one field, or the only number, of a function's first Trials answers.
type fieldMean struct {
	Field  string
	Trials int
}

// Run picks the field of each answer.
func (m fieldMean) Run(_ context.Context, shards [][]function.Answer) (estimate.Estimate, error) {
	results := make([]float64, m.Trials)
	for t, a := range slices.Concat(shards...)[:m.Trials] {
		result, err := m.pick(a)
		if err != nil {
			return estimate.Estimate{}, fmt.Errorf("trial %d: %w", t+1, err)
		}
		results[t] = result
	}
	return montecarlo.Average(results), nil
}

func (m fieldMean) pick(a function.Answer) (float64, error) {
	switch i := slices.Index(a.Names, m.Field); {
	case i >= 0:
		return a.Numbers[i], nil
	case m.Field == "" && len(a.Numbers) == 1:
		return a.Numbers[0], nil
	case m.Field == "":
		return 0, fault.Input("the function returned the fields %q; the row must pick one, as in field = %q", a.Names, a.Names[0])
	case len(a.Names) == 0:
		return 0, fault.Input("field is %q, but the function returned one number with no name", m.Field)
	}
	return 0, fault.Input("field is %q, but the function returned the fields %q", m.Field, a.Names)
}
