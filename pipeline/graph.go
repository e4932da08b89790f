package pipeline

import (
	"context"
	"fmt"
	"reflect"
	"strconv"
	"time"

	"phaselab/internal/fault"
	"phaselab/pipeline/fingerprint"
	"phaselab/pipeline/reads"
)

// A Graph holds stages and, once run, their results. Adding a stage twice gives one
// node. It is not safe for concurrent use.
type Graph struct {
	code    *fingerprint.Tree
	nodes   []*node
	known   map[string]*node
	batches map[string]bool
	types   map[string]stageType   // by name
	adders  map[reflect.Type]adder // of every type of source, even those that a plan has yet to ask for
	ready   []*node                // nodes whose inputs are done, not yet looked up in the cache
	missing []*node                // nodes that the cache lacks, not yet queued
	err     error                  // the first stage refused

	secondsLeft float64
	maxStages   int // 0 is no limit
}

// NewGraph returns an empty graph for stages whose source is in code.
func NewGraph(code *fingerprint.Tree) *Graph {
	return &Graph{code: code, known: map[string]*node{}, batches: map[string]bool{}, types: map[string]stageType{}, adders: map[reflect.Type]adder{}}
}

// Limit makes the graph refuse to grow past so many stages, which all stay in memory with their results.
func (g *Graph) Limit(stages int) { g.maxStages = stages }

// Err returns the first refusal of a stage. A Runner returns it too.
func (g *Graph) Err() error { return g.err }

type state int

const (
	waiting state = iota // for inputs, or to be looked up
	missed               // the cache lacks it
	done
)

type node struct {
	id         int
	label      Label
	stage      reflect.Value
	parameters string
	code       string
	inputs     []*node
	seconds    float64
	bytes      float64

	// compute runs the nodes of one batch, this node first.
	compute func(ctx context.Context, batch []*node) ([]product, error)
	batch   string
	// units is set on sources. It counts the work behind a payload that was computed elsewhere.
	units func() int
	// advance is set on the node that stands for a whole plan, which is not itself a stage.
	advance     func() error
	sourceGroup string // of the plan's sources

	state      state
	unfinished int
	dependents []*node
	key        Key
	miss       error
	payload    []byte
	content    contentHash
	platform   string
	file       fileHash
	reads      []reads.File // kept by the cache
	// chain is when the node could start if cores were free, and once it is done, when it could have ended.
	chain time.Duration
}

// A Node is a stage in a graph, with a result of type T.
type Node[T any] struct{ node *node }

// A Handle is a Node of any type.
type Handle interface{ untyped() *node }

func (n Node[T]) untyped() *node { return n.node }

// Done reports whether the result is known.
func (n Node[T]) Done() bool { return n.node.state == done }

// Value returns a fresh copy of the result. It panics unless the node is Done.
func (n Node[T]) Value() T {
	if !n.Done() {
		panic("pipeline: " + n.node.label.String() + " has not run")
	}
	return n.decoded()
}

func (n Node[T]) decoded() T { return must(decode[T](n.node.payload)) }

// KeyOf returns the key of a node that is done. A plan's is that of its last wave.
func KeyOf(h Handle) Key { return h.untyped().key }

// Add puts a stage without inputs in the graph.
func Add[S Source[Out], Out any](g *Graph, label Label, stage S) Node[Out] {
	n, fresh := g.add(label, reflect.ValueOf(stage), reflect.TypeFor[Out](), nil)
	if !fresh {
		return Node[Out]{n}
	}
	learn[S](g)
	n.units = func() int {
		if counted, ok := any(stage).(Counted); ok {
			return counted.Units() // without decoding the result
		}
		if _, ok := any(*new(Out)).(Counted); ok {
			return countUnits(stage, Node[Out]{n}.decoded())
		}
		return 0
	}
	run := func(ctx context.Context, _ []S) ([]Out, error) {
		result, err := stage.Run(ctx)
		return []Out{result}, err
	}
	if batcher, ok := any(stage).(Batcher[S, Out]); ok {
		n.batch, run = typeName(n.stage.Type())+" "+batcher.Batch(), batcher.RunBatch
		if sharing, ok := batcher.(Sharing); ok && g.batches[n.batch] {
			g.setSeconds(n, sharing.SharedSeconds())
		}
		g.batches[n.batch] = true
	}
	n.compute = func(ctx context.Context, batch []*node) ([]product, error) {
		stages := make([]S, len(batch))
		for i, member := range batch {
			stages[i], _ = reflect.TypeAssert[S](member.stage) // A batch's name holds its type.
		}
		results, err := run(ctx, stages)
		if err != nil {
			return nil, err
		}
		products := make([]product, len(batch))
		for i := range products {
			if products[i], err = encode(stages[i], results[i]); err != nil {
				return nil, err
			}
		}
		return products, nil
	}
	return Node[Out]{n}
}

// Then puts in the graph a stage that reads the results of inputs, in their order.
func Then[In, Out any](g *Graph, label Label, stage Step[In, Out], inputs ...Node[In]) Node[Out] {
	return addStep(g, label, reflect.ValueOf(stage), stage.Run, inputs)
}

func addStep[In, Out any](g *Graph, label Label, stage reflect.Value, run func(context.Context, []In) (Out, error), inputs []Node[In]) Node[Out] {
	nodes := make([]*node, len(inputs))
	for i, input := range inputs {
		nodes[i] = input.node
	}
	n, fresh := g.add(label, stage, reflect.TypeFor[Out](), nodes)
	if fresh {
		n.compute = func(ctx context.Context, _ []*node) ([]product, error) {
			values, err := decodeAll[In](nodes)
			if err != nil {
				return nil, err
			}
			result, err := run(ctx, values)
			if err != nil {
				return nil, err
			}
			p, err := encode(stage.Interface(), result)
			return []product{p}, err
		}
	}
	return Node[Out]{n}
}

func (g *Graph) add(label Label, stage reflect.Value, result reflect.Type, inputs []*node) (n *node, fresh bool) {
	if g.err != nil {
		return &node{label: label}, false
	}
	code, err := g.check(stage.Type(), result)
	if err != nil {
		g.err = fmt.Errorf("stage %s (%s): %w", stage.Type(), label, err)
		return &node{label: label}, false
	}
	parameters := parameterLines(stage)
	identity := []byte(parameters)
	for _, input := range inputs {
		identity = strconv.AppendInt(append(identity, ' '), int64(input.id), 10)
	}
	if n := g.known[string(identity)]; n != nil {
		return n, false
	}
	if g.maxStages > 0 && len(g.nodes) >= g.maxStages {
		g.err = fault.Input("the run has more than %d stages, which is the most that it can hold here: lower trials, or split it into several runs", g.maxStages)
		return &node{label: label}, false
	}
	n = g.newNode(label)
	n.stage, n.parameters, n.code = stage, parameters, code
	if timed, ok := reflect.TypeAssert[Timed](stage); ok {
		g.setSeconds(n, timed.Seconds())
	}
	if sized, ok := reflect.TypeAssert[Sized](stage); ok {
		n.bytes = sized.Bytes()
	}
	g.known[string(identity)] = n
	g.await(n, inputs...)
	return n, true
}

func (g *Graph) newNode(label Label) *node {
	n := &node{id: len(g.nodes), label: label}
	g.nodes = append(g.nodes, n)
	return n
}

func (g *Graph) setSeconds(n *node, seconds float64) {
	g.secondsLeft += seconds - n.seconds
	n.seconds = seconds
}

// await adds inputs to n, which is ready as soon as all are done.
func (g *Graph) await(n *node, inputs ...*node) {
	n.inputs = append(n.inputs, inputs...)
	for _, input := range inputs {
		if input.state != done {
			n.unfinished++
			input.dependents = append(input.dependents, n)
		}
		n.follow(input)
	}
	if n.unfinished == 0 {
		g.ready = append(g.ready, n)
	}
}

// follow notes that n could not start before the other node.
func (n *node) follow(other *node) {
	if n.state != done {
		n.chain = max(n.chain, other.chain)
	}
}

// finish releases the dependents of a node whose result has been filled in.
func (g *Graph) finish(n *node) {
	n.state = done
	g.secondsLeft -= n.seconds
	for _, dependent := range n.dependents {
		dependent.follow(n)
		dependent.unfinished--
		if dependent.unfinished == 0 {
			g.ready = append(g.ready, dependent)
		}
	}
	n.dependents = nil
}
