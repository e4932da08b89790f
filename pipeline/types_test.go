package pipeline_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/fingerprint"
)

type Holding[T any] struct{ Held T }

func (Holding[T]) Run(context.Context) (int, error) { return 1, nil }

// Naming has no field of its type argument.
type Naming[T any] struct{}

func (Naming[T]) Run(context.Context) (int, error) { return 1, nil }

func TestAnEditToATypeArgumentRerunsItsStagesAlone(t *testing.T) {
	cache := t.TempDir()
	for _, c := range []struct {
		code string
		ran  int
	}{{"const a = 1", 5}, {"const a = 1", 0}, {"const a = 2", 3}} {
		tree, err := fingerprint.New(fstest.MapFS{
			"go.mod":                 {Data: []byte("module phaselab\ngo 1.26\n")},
			"pipeline/estimate/a.go": {Data: []byte("package estimate\n" + c.code)},
		})
		if err != nil {
			t.Fatal(err)
		}
		g := pipeline.NewGraph(tree)
		pipeline.Add(g, pipeline.Label{}, Holding[int]{})
		pipeline.Add(g, pipeline.Label{}, Naming[int]{})
		pipeline.Add(g, pipeline.Label{}, Holding[estimate.Estimate]{})
		pipeline.Add(g, pipeline.Label{}, Naming[estimate.Estimate]{})
		pipeline.Add(g, pipeline.Label{}, Naming[Naming[map[string][]*estimate.Estimate]]{})
		if stats := run(t, cache, g); stats.Ran != c.ran {
			t.Errorf("%s: ran %d, want %d", c.code, stats.Ran, c.ran)
		}
	}
}

func TestTwoTypesOfOneNameAreRefused(t *testing.T) {
	g := newGraph(t, "")
	{
		type local struct{ Naming[int] }
		pipeline.Add(g, pipeline.Label{}, local{})
	}
	type local struct{ Naming[bool] }
	pipeline.Add(g, pipeline.Label{}, local{})
	if err := newRunner(t.TempDir()).Run(t.Context(), g); err == nil || !strings.Contains(err.Error(), "same name") {
		t.Errorf("got %v", err)
	}
}

// A CostlyOf is told from another only by its type argument.
type CostlyOf[T any] struct{ Costly }

func TestOrdersTellTypeArgumentsApart(t *testing.T) {
	build := func() *pipeline.Graph {
		g := newGraph(t, "")
		pipeline.Add(g, pipeline.Label{}, CostlyOf[int]{Costly{Cost: 1}})
		pipeline.Add(g, pipeline.Label{}, CostlyOf[struct{ A, B Square }]{Costly{Cost: 1}})
		return g
	}
	cache := t.TempDir()
	runner := newRunner(cache)
	executor := &neighbour{t: t, cache: cache, build: build}
	runner.Executor = executor
	if err := runner.Run(t.Context(), build()); err != nil || !slices.Equal(executor.sizes, []int{2}) {
		t.Errorf("%v, in waves of %v", err, executor.sizes)
	}
}
