package experiment

import (
	"iter"
	"maps"
	"slices"

	"phaselab/pipeline"
)

// A Series is the single trials behind a cell, as far as the graph holds them.
type Series struct {
	// Draws names trials that several measures share, and is empty for a measure's own.
	// Series of one setting and the same Draws are views of the same trials.
	Draws string
	// Setting adds what the cell's own leaves unsaid, such as the place of a point on a curve.
	Setting Setting
	// Averaged names the result whose mean is the cell's value, if there is one.
	Averaged string
	Trials   iter.Seq[Trial] // in order
}

// A Trial is one trial's results by name. Trials are numbered from 0.
type Trial struct {
	Number  int
	Names   []string
	Results []float64
}

// averaged returns the result that a series averages. A function's only result may have any name.
func (t Trial) averaged(s Series) float64 {
	return t.Results[max(0, slices.Index(t.Names, s.Averaged))]
}

// With returns the cell, with one series behind it.
func (c Cell) With(s Series) Cell {
	c.Series = func() []Series { return []Series{s} }
	return c
}

// ShardedTrials reads the first trials from the shards behind a node. First gives the number
// of a shard's first trial, or one past count for a shard to leave out.
func ShardedTrials[S pipeline.Source[[]Out], Out any](node pipeline.Handle, count int, first func(S) int, read func(Out) Trial) iter.Seq[Trial] {
	return func(yield func(Trial) bool) {
		for shard, results := range pipeline.Sources[S](node) {
			for i := 0; i < len(results) && first(shard)+i < count; i++ {
				t := read(results[i])
				t.Number = first(shard) + i
				if !yield(t) {
					return
				}
			}
		}
	}
}

// Only is a trial with one result.
func Only(name string, result float64) Trial {
	return Trial{Names: []string{name}, Results: []float64{result}}
}

// A Measured cell is one that a builder has added, with what it was asked for.
type Measured struct {
	Cell
	Measure Measure
	Setting Setting
}

// Measured lists the output's cells that are not formulas.
func (b *Builder) Measured() []Measured { return b.measured }

// Stated returns the keys that decide the draws or results of one of the cell's series, as the user gave them.
func (m Measured) Stated(series Series) Setting {
	stated := Setting{}
	for _, k := range m.Measure.Keys {
		k := k.declared()
		if v, ok := k.valueIn(m.Setting); ok && m.Measure.uses(m.Setting, k.Name) {
			stated[k.Name] = v
		}
	}
	return stated.Without(Trials, Precision).With(series.Setting)
}

// InOrder lists a setting's keys, those of the cell's measure first and in its order.
func (m Measured) InOrder(s Setting) (names []string) {
	for _, k := range m.Measure.Keys {
		if name := k.declared().Name; s.gives(name) {
			names = append(names, name)
		}
	}
	return append(names, slices.Sorted(maps.Keys(s.Without(m.Measure.Keys...)))...)
}
