package pipeline_test

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"phaselab/pipeline"
	"phaselab/pipeline/reads"
)

// Costly returns its Value, and claims to take Cost seconds.
type Costly struct{ Value, Cost float64 }

func (c Costly) Run(context.Context) (float64, error) { return c.Value, nil }
func (c Costly) Seconds() float64                     { return c.Cost }
func (Costly) Units() int                             { return 7 }

// Waves asks for a costly wave with one cheap source in it, another costly one, and a tiny one.
type Waves struct{}

func (Waves) Next(asked []Costly, results []float64) (more []Costly, answer []float64, err error) {
	return map[int][]Costly{0: {{math.Inf(1), 1}, {2, 1}, {3, 0}}, 3: {{4, 2}}, 4: {{5, 0.1}}}[len(asked)], results, nil
}

func addWaves(g *pipeline.Graph) pipeline.Node[[]float64] {
	return pipeline.Plan(g, pipeline.Label{Group: "plan"}, "sources", Waves{})
}

// wavesOf builds the graph of Waves with the given code.
func wavesOf(t *testing.T, code string) func() *pipeline.Graph {
	return func() *pipeline.Graph {
		g := newGraph(t, code)
		addWaves(g)
		return g
	}
}

// A neighbour is an Executor whose worker builds its own graph.
type neighbour struct {
	t     *testing.T
	cache string
	build func() *pipeline.Graph
	sizes []int
}

func (n *neighbour) Execute(_ context.Context, wave []pipeline.Parcel) error {
	n.sizes = append(n.sizes, len(wave))
	for _, parcel := range wave {
		ordered, err := n.build().Accept(parcel.Orders)
		if err != nil {
			return err
		}
		early := parcel.Arrived()
		if run(n.t, n.cache, ordered); early || !parcel.Arrived() {
			return errors.New("a parcel must arrive when it is computed")
		}
	}
	return nil
}

func TestExecutorGetsTheCostlyWaves(t *testing.T) {
	local, g, cache := newGraph(t, ""), newGraph(t, ""), t.TempDir()
	want, got := addWaves(local), addWaves(g)
	stats := run(t, t.TempDir(), local)
	runner, executor := newRunner(cache), &neighbour{t: t, cache: cache, build: wavesOf(t, "")}
	runner.Executor = executor
	if err := runner.Run(t.Context(), g); err != nil {
		t.Fatal(err)
	}
	runner.Stats.Work, runner.Stats.Chain = stats.Work, stats.Chain
	if !slices.Equal(got.Value(), want.Value()) || runner.Stats != stats || !slices.Equal(executor.sizes, []int{2, 1}) {
		t.Errorf("got %v and %+v in waves of %v; locally %v and %+v", got.Value(), runner.Stats, executor.sizes, want.Value(), stats)
	}
}

func TestWorkerOfOtherCodeRefuses(t *testing.T) {
	g, cache := newGraph(t, ""), t.TempDir()
	addWaves(g)
	runner := newRunner(cache)
	runner.Executor = &neighbour{t: t, cache: cache, build: wavesOf(t, "var edited int")}
	if err := runner.Run(t.Context(), g); err == nil || !strings.Contains(err.Error(), "built from other code") {
		t.Errorf("got %v", err)
	}
}

// Reader returns the text of a file.
type Reader struct{ Path string }

func (Reader) Seconds() float64 { return 2 }

func (r Reader) Run(ctx context.Context) (string, error) {
	var log reads.Log
	log.Add(reads.Content, r.Path)
	log.Charge(ctx)
	text, err := os.ReadFile(r.Path)
	return string(text), err
}

func TestAnOutdatedEntryDoesNotPassForAParcel(t *testing.T) {
	cache, reader := t.TempDir(), Reader{filepath.Join(t.TempDir(), "data")}
	var result pipeline.Node[string]
	build := func() *pipeline.Graph {
		g := newGraph(t, "")
		result = pipeline.Add(g, pipeline.Label{Group: "reader"}, reader)
		return g
	}
	for _, text := range []string{"old", "newer"} {
		if err := os.WriteFile(reader.Path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		runner, g := newRunner(cache), build()
		sent := result
		runner.Executor = &neighbour{t: t, cache: cache, build: build}
		if err := runner.Run(t.Context(), g); err != nil || sent.Value() != text {
			t.Errorf("the result is not %q; error %v", text, err)
		}
	}
}
