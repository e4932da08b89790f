package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"slices"
)

// The estimated core-seconds below which a Runner does not trouble its Executor.
const (
	minParcelSeconds = 0.001
	minWaveSeconds   = 1
)

// An Executor has sources computed by other processes, which save them in the Runner's cache.
type Executor interface {
	// Execute returns nil once every parcel has Arrived. It calls Arrived from its caller's goroutine.
	Execute(ctx context.Context, wave []Parcel) error
}

// A Parcel is work that must stay together: one source, or several of one batch.
type Parcel struct {
	Orders  []Order
	Seconds float64 // estimated, on one core
	// Arrived looks in the cache and reports whether all the results are there.
	Arrived func() bool
}

// An Order describes a source to another process, which passes it to [Graph.Accept].
type Order struct {
	Type   string
	Fields []byte // as CBOR
	Label  Label
	Key    Key
}

// An adder decodes a source of one type and adds it to a graph.
type adder func(g *Graph, order Order) (*node, error)

// learn lets g accept orders for sources of type S.
func learn[S Source[Out], Out any](g *Graph) {
	if t := reflect.TypeFor[S](); g.adders[t] == nil {
		g.adders[t] = func(g *Graph, order Order) (*node, error) {
			stage, err := decode[S](order.Fields)
			if err != nil {
				return nil, err
			}
			return Add(g, order.Label, stage).node, g.err
		}
	}
}

// Accept returns a new graph of just the ordered sources. G supplies their types, so it must be built
// as the sender's graph was; it need not have run. An order whose key comes out differently here is refused.
func (g *Graph) Accept(orders []Order) (*Graph, error) {
	adders := map[string]adder{}
	for t, add := range g.adders {
		adders[typeName(t)] = add
	}
	accepted := NewGraph(g.code)
	for _, order := range orders {
		const refusal = "%s: refused, as this worker was built from other code: "
		add := adders[order.Type]
		if add == nil {
			return nil, fmt.Errorf(refusal+"it has no stage %s", order.Label, order.Type)
		}
		n, err := add(accepted, order)
		if err != nil {
			return nil, fmt.Errorf(refusal+"%w", order.Label, err)
		}
		if key := n.recipe().key(); key != order.Key {
			return nil, fmt.Errorf(refusal+"its key is %.12s, not %.12s", order.Label, key, order.Key)
		}
	}
	return accepted, nil
}

// setAside splits tasks into those to compute here and those worth sending away.
func (r *Runner) setAside(tasks []*task) (here, away []*task) {
	for _, t := range tasks {
		if r.Executor != nil && t.nodes[0].units != nil && t.seconds >= minParcelSeconds {
			away = append(away, t)
		} else {
			here = append(here, t)
		}
	}
	return here, away
}

// send has the Executor compute a wave of tasks, or returns them if they are too few to be worth the wait.
func (r *Runner) send(ctx context.Context, g *Graph, tasks []*task) (kept []*task, err error) {
	var seconds float64
	for _, t := range tasks {
		seconds += t.seconds
	}
	if seconds < minWaveSeconds && !r.SendAll {
		return tasks, nil
	}
	var wave []Parcel
	for _, t := range tasks {
		var parcel Parcel
		var awaited []*node
		for _, n := range t.nodes {
			r.lookUp(n, true)
			if n.miss == nil { // Another process has saved it meanwhile.
				r.record(g, &task{nodes: []*node{n}})
				continue
			}
			if n.outdated() { // It would pass for the new entry.
				if err := os.Remove(r.Cache.place(n.key)); err != nil && !errors.Is(err, fs.ErrNotExist) {
					return nil, fmt.Errorf("%s: %w", n.label, err)
				}
			}
			fields, err := encoding.Marshal(n.stage.Interface())
			if err != nil {
				return nil, fmt.Errorf("%s: %w", n.label, err)
			}
			awaited, parcel.Seconds = append(awaited, n), parcel.Seconds+n.seconds
			parcel.Orders = append(parcel.Orders, Order{typeName(n.stage.Type()), fields, n.label, n.key})
		}
		parcel.Arrived = func() bool {
			awaited = slices.DeleteFunc(awaited, func(n *node) bool { return r.collect(g, n) })
			return len(awaited) == 0
		}
		if len(awaited) > 0 {
			wave = append(wave, parcel)
		}
	}
	return nil, r.Executor.Execute(ctx, wave)
}

// collect takes a result that was sent for from the cache, if it is there, and counts it as computed by this run.
func (r *Runner) collect(g *Graph, n *node) bool {
	miss := n.miss
	r.fetch(n, true) // What it read is not checked: a file that keeps changing would keep it from ever arriving.
	if n.miss != nil {
		return false
	}
	n.miss = miss
	r.record(g, &task{nodes: []*node{n}, units: n.units()})
	return true
}
