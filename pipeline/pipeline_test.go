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
	"testing/fstest"
	"testing/synctest"
	"time"

	"phaselab/pipeline"
	"phaselab/pipeline/fingerprint"
)

// Square is a source whose Note is in its key but not in its result.
type Square struct {
	Of   float64
	Note string
}

func (s Square) Run(context.Context) (float64, error) {
	if s.Note == "fail" {
		return 0, errors.New("asked to fail")
	}
	return s.Of * s.Of, nil
}

type Sum struct{ ExtraTerm float64 }

func (s Sum) Run(_ context.Context, terms []float64) (float64, error) {
	for _, term := range terms {
		s.ExtraTerm += term
	}
	return s.ExtraTerm, nil
}

// newGraph pretends that this package's code is the given text.
func newGraph(t *testing.T, code string) *pipeline.Graph {
	t.Helper()
	tree, err := fingerprint.New(fstest.MapFS{
		"go.mod":                 {Data: []byte("module phaselab\ngo 1.26\n")},
		"pipeline_test/stage.go": {Data: []byte("package p\n" + code)},
	})
	if err != nil {
		t.Fatal(err)
	}
	return pipeline.NewGraph(tree)
}

func newRunner(cache string) *pipeline.Runner {
	return &pipeline.Runner{Cache: pipeline.Cache{Dir: cache}, Jobs: 3}
}

func run(t *testing.T, cache string, g *pipeline.Graph) pipeline.Stats {
	t.Helper()
	runner := newRunner(cache)
	if err := runner.Run(t.Context(), g); err != nil {
		t.Fatal(err)
	}
	return runner.Stats
}

// sumOfSquares builds last² + 3² + extra.
func sumOfSquares(g *pipeline.Graph, last Square, extra float64) pipeline.Node[float64] {
	return pipeline.Then(g, pipeline.Label{Group: "sum"}, Sum{extra},
		pipeline.Add(g, pipeline.Label{Group: "squares", Item: "first"}, Square{Of: 3}),
		pipeline.Add(g, pipeline.Label{Group: "squares", Item: "last"}, last))
}

func TestOnlyWhatChangedRuns(t *testing.T) {
	cache := t.TempDir()
	for _, c := range []struct {
		name, code  string
		last        Square
		extra, want float64
		ran         int
		causes      string
	}{
		{"cold", "", Square{Of: 4}, 0, 25, 3, "not computed yet|not computed yet"},
		{"warm", "", Square{Of: 4}, 0, 25, 0, "|"},
		{"a comment", "// new", Square{Of: 4}, 0, 25, 0, "|"},
		{"a step's field", "", Square{Of: 4}, 1, 26, 1, "|extra term: 0 -> 1"},
		{"the same result stops the rerun", "", Square{Of: -4}, 0, 25, 1, "of: 4 -> -4|"},
		{"an infinity survives", "", Square{Of: math.Inf(1)}, 0, math.Inf(1), 2, "of: -4 -> +Inf|"},
		{"changed back", "", Square{Of: 4}, 0, 25, 0, "|"},
		{"the code", "var x int", Square{Of: 4}, 0, 25, 3, "code changed in pipeline_test|code changed in pipeline_test"},
	} {
		g := newGraph(t, c.code)
		total := sumOfSquares(g, c.last, c.extra)
		runner := newRunner(cache)
		if err := runner.Peek(g); err != nil {
			t.Fatal(err)
		}
		groups, err := runner.Status(g)
		if err != nil {
			t.Fatal(err)
		}
		causes := strings.Join(groups[0].Causes, ";") + "|" + strings.Join(groups[1].Causes, ";")
		// Two earlier entries may be equally near and, on a coarse clock, equally recent.
		if causes != c.causes && causes != strings.Replace(c.causes, "-4 ->", "4 ->", 1) {
			t.Errorf("%s: causes %q, want %q", c.name, causes, c.causes)
		}
		if stats := run(t, cache, g); stats.Ran != c.ran || total.Value() != c.want {
			t.Errorf("%s: ran %d for %v, want %d for %v", c.name, stats.Ran, total.Value(), c.ran, c.want)
		}
	}
}

func TestEqualStagesAreOneNode(t *testing.T) {
	g := newGraph(t, "")
	total := sumOfSquares(g, Square{Of: 3}, 0)
	if stats := run(t, t.TempDir(), g); stats.Ran != 2 || total.Value() != 18 {
		t.Errorf("ran %d for %v", stats.Ran, total.Value())
	}
}

func TestFailureStopsWhatFollowsAndIsNotCached(t *testing.T) {
	cache := t.TempDir()
	for range 2 {
		g := newGraph(t, "")
		total := sumOfSquares(g, Square{Of: 4, Note: "fail"}, 0)
		err := newRunner(cache).Run(t.Context(), g)
		if err == nil || err.Error() != "squares, last: asked to fail" || total.Done() {
			t.Fatalf("error %v, done %v", err, total.Done())
		}
	}
}

func entries(t *testing.T, cache string) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(cache, "*", "*"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no entries: %v", err)
	}
	return files
}

func TestNoDamageGivesAWrongResult(t *testing.T) {
	cache := t.TempDir()
	value := func() (float64, int) {
		g := newGraph(t, "")
		square := pipeline.Add(g, pipeline.Label{Group: "square"}, Square{Of: 7})
		ran := run(t, cache, g).Ran
		return square.Value(), ran
	}
	value()
	file := entries(t, cache)[0]
	whole, _ := os.ReadFile(file)
	for i := range whole {
		flipped := slices.Clone(whole)
		flipped[i] ^= 0x41
		for _, damaged := range [][]byte{whole[:i], flipped} {
			if err := os.WriteFile(file, damaged, 0o666); err != nil {
				t.Fatal(err)
			}
			if got, ran := value(); got != 49 || len(damaged) < len(whole) && ran != 1 {
				t.Fatalf("damage at byte %d of %d: got %v, ran %d", i, len(damaged), got, ran)
			}
		}
	}
}

type (
	hidden struct {
		Square
		scale float64
	}
	withFunc struct {
		Square
		Hook func()
	}
	withAny struct {
		Square
		Options []struct{ Value any }
	}
	leaky struct{}
)

func (leaky) Run(context.Context) (hidden, error) { return hidden{scale: 1}, nil }

func TestWhatWouldEscapeTheKeyIsRefused(t *testing.T) {
	for want, add := range map[string]func(*pipeline.Graph){
		"scale":    func(g *pipeline.Graph) { pipeline.Add(g, pipeline.Label{}, hidden{}) },
		"Hook":     func(g *pipeline.Graph) { pipeline.Add(g, pipeline.Label{}, withFunc{}) },
		"Value":    func(g *pipeline.Graph) { pipeline.Add(g, pipeline.Label{}, withAny{}) },
		"hidden":   func(g *pipeline.Graph) { pipeline.Add(g, pipeline.Label{}, leaky{}) },
		"a struct": func(g *pipeline.Graph) { pipeline.Add(g, pipeline.Label{}, &Square{}) },
	} {
		g := newGraph(t, "")
		add(g)
		if err := newRunner(t.TempDir()).Run(t.Context(), g); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want one that names %s", err, want)
		}
	}
}

// Shared reports the size of the batch that computed it, which a real stage must never do.
type Shared struct{ Family, Member int }

func (s Shared) Run(context.Context) (int, error) { return 0, errors.New("not batched") }
func (s Shared) Batch() string                    { return string(rune('a' + s.Family)) }
func (s Shared) Seconds() float64                 { return 0.5 }
func (s Shared) SharedSeconds() float64           { return 0.25 }
func (s Shared) Units() int                       { return 10 }
func (s Shared) RunBatch(_ context.Context, stages []Shared) ([]int, error) {
	return slices.Repeat([]int{len(stages)}, len(stages)), nil
}

func TestABatchHoldsOnlyWhatIsMissing(t *testing.T) {
	cache := t.TempDir()
	for _, c := range []struct {
		members int
		want    []int
		units   int
	}{{3, []int{3, 3, 3}, 40}, {5, []int{3, 3, 3, 2, 2}, 20}} {
		g := newGraph(t, "")
		pipeline.Add(g, pipeline.Label{}, Shared{Family: 1})
		var nodes []pipeline.Node[int]
		for member := range c.members {
			nodes = append(nodes, pipeline.Add(g, pipeline.Label{}, Shared{Member: member}))
		}
		if got, want := g.SecondsLeft(), 1+0.25*float64(c.members-1); got != want {
			t.Errorf("an estimate of %v s, want %v", got, want)
		}
		stats := run(t, cache, g)
		var got []int
		for _, n := range nodes {
			got = append(got, n.Value())
		}
		if !slices.Equal(got, c.want) || stats.Units != c.units {
			t.Errorf("batch sizes %v and %d units, want %v and %d", got, stats.Units, c.want, c.units)
		}
	}
}

// FirstAbove asks for two more squares a wave until one exceeds Bound.
type FirstAbove struct{ Bound float64 }

func (p FirstAbove) Next(asked []Square, results []float64) ([]Square, float64, error) {
	if i := slices.IndexFunc(results, func(v float64) bool { return v > p.Bound }); i >= 0 {
		return nil, asked[i].Of, nil
	}
	return []Square{{Of: float64(len(asked))}, {Of: float64(len(asked) + 1)}}, 0, nil
}

func TestPlansRunInCachedWaves(t *testing.T) {
	cache := t.TempDir()
	for _, c := range []struct {
		bound, want float64
		ran         int
	}{{20, 5, 4 + 6 + 1}, {20, 5, 0}, {40, 7, 5 + 2 + 1}} {
		g := newGraph(t, "")
		root := pipeline.Plan(g, pipeline.Label{Group: "plan"}, "squares", FirstAbove{c.bound})
		after := pipeline.Then(g, pipeline.Label{Group: "after"}, Sum{}, root)
		if stats := run(t, cache, g); stats.Ran != c.ran || after.Value() != c.want {
			t.Errorf("bound %v: ran %d for %v, want %d for %v", c.bound, stats.Ran, after.Value(), c.ran, c.want)
		}
	}
}

func (p FirstAbove) Seconds() float64 { return p.Bound }

func TestEqualPlansAreTimedOnce(t *testing.T) {
	g := newGraph(t, "")
	for _, bound := range []float64{20, 40, 20} {
		pipeline.Plan(g, pipeline.Label{Group: "plan"}, "squares", FirstAbove{bound})
	}
	if got := g.SecondsLeft(); got != 60 {
		t.Errorf("got %g seconds, want 60", got)
	}
}

// A Nap sleeps for so many seconds.
type Nap struct{ Length int }

func (n Nap) Run(context.Context) (float64, error) {
	time.Sleep(time.Duration(n.Length) * time.Second)
	return 0, nil
}

// TwoWaves asks for naps of 1 and 2 seconds, and then of 4 and 8.
type TwoWaves struct{}

func (TwoWaves) Next(asked []Nap, _ []float64) ([]Nap, float64, error) {
	return map[int][]Nap{0: {{1}, {2}}, 2: {{4}, {8}}}[len(asked)], 0, nil
}

func TestTheChainDoesNotDependOnTheJobs(t *testing.T) {
	for _, jobs := range []int{1, 3} {
		synctest.Test(t, func(t *testing.T) {
			g, runner := newGraph(t, ""), newRunner(t.TempDir())
			runner.Jobs = jobs
			pipeline.Plan(g, pipeline.Label{Group: "plan"}, "naps", TwoWaves{})
			pipeline.Add(g, pipeline.Label{Group: "naps"}, Nap{9})
			if err := runner.Run(t.Context(), g); err != nil {
				t.Fatal(err)
			}
			if s := runner.Stats; s.Work != 24*time.Second || s.Chain != 10*time.Second {
				t.Errorf("%d jobs: work %v and chain %v, want 24s and 10s", jobs, s.Work, s.Chain)
			}
		})
	}
}
