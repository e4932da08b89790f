package pipeline_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"testing/fstest"

	"phaselab/pipeline"
	"phaselab/pipeline/fingerprint"
)

// Cube is a stage without inputs: its fields are all that its result depends on.
type Cube struct{ Of int }

func (c Cube) Run(context.Context) (int, error) { return c.Of * c.Of * c.Of, nil }

// Total is a stage that reads the results of others.
type Total struct{}

func (Total) Run(_ context.Context, terms []int) (total int, err error) {
	for _, term := range terms {
		total += term
	}
	return total, nil
}

// The second, longer sum computes only its new cube and its total.
func Example() {
	cache, err := os.MkdirTemp("", "cache")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(cache)
	// A program passes its own source, from go:embed, so that editing a stage reruns it.
	code, err := fingerprint.New(fstest.MapFS{
		"go.mod":                 {Data: []byte("module phaselab\ngo 1.26\n")},
		"pipeline_test/stage.go": {Data: []byte("package stage")},
	})
	if err != nil {
		log.Panic(err)
	}
	for _, n := range []int{3, 4} {
		g := pipeline.NewGraph(code)
		var cubes []pipeline.Node[int]
		for i := range n {
			cubes = append(cubes, pipeline.Add(g, pipeline.Label{Group: "cubes", Item: fmt.Sprint(i + 1)}, Cube{Of: i + 1}))
		}
		total := pipeline.Then(g, pipeline.Label{Group: "total"}, Total{}, cubes...)
		runner := pipeline.Runner{Cache: pipeline.Cache{Dir: cache}, Jobs: 2}
		if err := runner.Run(context.Background(), g); err != nil {
			log.Panic(err)
		}
		fmt.Printf("%d: ran %d, cached %d\n", total.Value(), runner.Stats.Ran, runner.Stats.Cached)
	}
	// Output:
	// 36: ran 4, cached 0
	// 100: ran 2, cached 3
}
