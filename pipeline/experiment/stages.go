package experiment

import (
	"fmt"
	"reflect"
	"strconv"
	"sync"

	"phaselab/internal/fault"
	"phaselab/pipeline"
	"phaselab/pipeline/montecarlo"
)

const (
	// MaxBytes bounds the memory of all the trials in flight, and so of any one.
	MaxBytes  = 4 << 30
	maxShards = 100_000
	// shardSeconds is the work that an interruption may lose from one shard.
	shardSeconds = 1
)

func (at Place) label(kind string) pipeline.Label {
	return pipeline.Label{Group: at.Name + " " + kind, Item: at.Item}
}

func read[T any](at Place, node pipeline.Node[T]) pipeline.Node[T] {
	at.reads = append(at.reads, node)
	return node
}

// Add adds a stage without inputs, whose result the output reads. Its kind, such as "trials" or "predictions", groups it in status.
func Add[S pipeline.Source[Out], Out any](at Place, kind string, stage S) pipeline.Node[Out] {
	return read(at, pipeline.Add(at.Graph, at.label(kind), stage))
}

// Then adds a stage that makes an estimate of others' results, which the output reads.
func Then[In, Out any](at Place, stage pipeline.Step[In, Out], inputs ...pipeline.Node[In]) pipeline.Node[Out] {
	return read(at, pipeline.Then(at.Graph, at.label("estimates"), stage, inputs...))
}

// Plan adds work that picks its next trials from the last ones, and whose answer the output reads.
func Plan[S pipeline.Source[In], In, Out any](at Place, planner pipeline.Planner[S, In, Out]) pipeline.Node[Out] {
	return read(at, pipeline.Plan(at.Graph, at.label("estimates"), at.label("trials").Group, planner))
}

// Repeat adds numbered stages of trials, as inputs for Then.
func Repeat[S pipeline.Source[Out], Out any](at Place, count int, stage func(number int) S) []pipeline.Node[Out] {
	nodes := make([]pipeline.Node[Out], count)
	for i := range nodes {
		label := at.label("trials")
		label.Item += " #" + strconv.Itoa(i+1)
		nodes[i] = pipeline.Add(at.Graph, label, stage(i))
	}
	return nodes
}

// Shards adds whole shards that cover the first trials of a setting, so that no later request repeats a trial.
func Shards[S pipeline.Source[Out], Out any](at Place, trials, size int, shard func(first int) S) ([]pipeline.Node[Out], error) {
	if err := CheckShards(trials, size); err != nil {
		return nil, err
	}
	nodes := Repeat(at, (trials+size-1)/size, func(i int) S { return shard(i * size) })
	return nodes, at.Graph.Err()
}

// CheckShards refuses more trials than a cell may have in shards of that size.
func CheckShards(trials, size int) error {
	if trials > maxShards*size {
		return fault.Input("trials is %d; at this size the limit is %d", trials, maxShards*size)
	}
	return nil
}

// ShardSize returns the first of a few falling sizes that keeps a shard short, or else 1.
func ShardSize(trialSeconds float64, sizes ...int) int {
	for _, size := range sizes {
		if float64(size)*trialSeconds <= shardSeconds {
			return size
		}
	}
	return 1
}

// CheckMemory refuses work that cannot fit. What names it, as in "one trial at n = 500".
func CheckMemory(bytes float64, what string) error {
	if bytes > MaxBytes {
		return fault.Input("%s needs %.1f GiB of memory; the limit is %d GiB", what, bytes/(1<<30), MaxBytes>>30)
	}
	return nil
}

// Mean is the whole of a simple measure: it runs a trial so many times, in shards, and averages the results.
func Mean[T montecarlo.Trial](at Place, trial T, trials int) (Cell, error) {
	size := ShardSize(montecarlo.Shard[T]{Trial: trial, Count: 1}.Seconds(), 250, 50, 10)
	shards, err := Shards(at, trials, size, func(first int) montecarlo.Shard[T] {
		return montecarlo.Shard[T]{Seed: at.Seed, Trial: trial, First: first, Count: size}
	})
	if err != nil {
		return Cell{}, err
	}
	mean := Then(at, montecarlo.Mean{Trials: trials}, shards...)
	each := ShardedTrials(mean, trials, func(s montecarlo.Shard[T]) int { return s.First }, func(result float64) Trial { return Only("result", result) })
	series := Series{Averaged: "result", Trials: each}
	return Computed(mean, fmt.Sprintf("Each value is the mean of %d trials.", trials)).With(series), nil
}

// A batch is a stage whose items are still being gathered.
type batch interface{ add() }

type batchOf[Item comparable, Out any] struct {
	items   []Item
	index   map[Item]int
	results func() []Out
	toGraph func()
}

func (b *batchOf[Item, Out]) add() { b.toGraph() }

// Gather is for work that is too cheap to cache alone: all of an output's items go into one stage, which
// returns a result for each. The function that Gather returns is valid once the graph has run.
func Gather[S pipeline.Source[[]Out], Item comparable, Out any](at Place, kind string, item Item, stage func([]Item) S) func() Out {
	b, started := at.batches[reflect.TypeFor[S]()].(*batchOf[Item, Out])
	if !started {
		b = &batchOf[Item, Out]{index: map[Item]int{}}
		b.toGraph = func() { b.results = sync.OnceValue(Add(at.At(""), kind, stage(b.items)).Value) }
		if at.batches == nil {
			at.batches = map[reflect.Type]batch{}
		}
		at.batches[reflect.TypeFor[S]()] = b
	}
	i, known := b.index[item]
	if !known {
		i = len(b.items)
		b.index[item], b.items = i, append(b.items, item)
	}
	return func() Out { return b.results()[i] }
}
