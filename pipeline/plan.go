package pipeline

import (
	"context"
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"
)

// A decision is the cached result of one wave of a planner.
type decision[S, Out any] struct {
	More   []S
	Answer Out
}

// Plan puts adaptive work in the graph. Each call of the planner is cached like any
// stage, with the results so far as its inputs, and the sources that it asks for are
// reported under sourceGroup. Plans advance independently, so none leaves a core idle.
func Plan[S Source[In], In, Out any](g *Graph, label Label, sourceGroup string, planner Planner[S, In, Out]) Node[Out] {
	var (
		plan    = g.newNode(label)
		asked   []S
		sources []Node[In]
		wave    Node[decision[S, Out]]
	)
	learn[S](g)
	plan.sourceGroup = sourceGroup
	if timed, ok := planner.(Timed); ok {
		g.setSeconds(plan, timed.Seconds())
	}
	startWave := func() {
		askedSoFar := slices.Clone(asked)
		decide := func(_ context.Context, results []In) (decision[S, Out], error) {
			more, answer, err := planner.Next(askedSoFar, results)
			return decision[S, Out]{more, answer}, err
		}
		waveLabel := Label{label.Group, fmt.Sprintf("%s wave %d", label.Item, len(plan.inputs)+1)}
		wave = addStep(g, waveLabel, reflect.ValueOf(planner), decide, sources)
		if wave.node.state != done {
			g.setSeconds(wave.node, 0) // The planner's estimate is for its sources.
		}
		g.await(plan, wave.node)
	}
	plan.advance = func() error {
		next := wave.Value()
		if len(next.More) == 0 {
			answer, err := encode(planner, next.Answer)
			plan.key, plan.payload, plan.content = wave.node.key, answer.payload, sha256.Sum256(answer.payload)
			g.finish(plan)
			return err
		}
		for _, stage := range next.More {
			source := Add(g, Label{sourceGroup, fmt.Sprintf("%s #%d", label.Item, len(asked)+1)}, stage)
			source.node.follow(plan)
			asked, sources = append(asked, stage), append(sources, source)
			g.setSeconds(plan, max(0, plan.seconds-source.node.seconds))
		}
		startWave()
		return g.err
	}
	startWave()
	if wave.node.id < plan.id { // An equal plan came first, and its estimate covers the work.
		g.setSeconds(plan, 0)
	}
	return Node[Out]{plan}
}
