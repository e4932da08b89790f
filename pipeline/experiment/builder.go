package experiment

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"reflect"
	"slices"
	"strings"
	"sync"

	"phaselab/internal/fault"
	"phaselab/pipeline"
	"phaselab/pipeline/function"
	"phaselab/pipeline/verdict"
)

// A Builder adds the stages of one output to a graph. It keeps the first error, so that a paper's code need not pass them on.
type Builder struct {
	*Catalog
	Graph   *pipeline.Graph
	Profile Profile
	Seed    uint64
	Source  fs.FS  // the program's embedded files
	Name    string // the output's

	// Functions are those of the output's experiment file, by their names there. Probes gains one for each that is used.
	Functions map[string]function.Function
	Probes    map[function.Function]Probe

	measured []Measured
	reads    []pipeline.Handle
	batches  map[reflect.Type]batch
	err      error
}

// Fail records an error, if it is the first.
func (b *Builder) Fail(err error) { b.err = cmp.Or(b.err, err) }

// Close returns the stages that the output reads, or the first error.
func (b *Builder) Close() ([]pipeline.Handle, error) {
	for _, gathered := range b.batches {
		gathered.add()
	}
	b.batches = nil
	return b.reads, b.err
}

// A Place is the part of an output for which stages are being added. It labels them.
type Place struct {
	*Builder
	Item string
}

// At returns the place with the given name, such as "n = 500".
func (b *Builder) At(item string) Place { return Place{b, item} }

// Measure adds the stages of one cell. After an error, the cell has no value.
func (at Place) Measure(m Measure, s Setting) Cell {
	c, err := at.measure(m, s)
	at.Fail(err)
	return c
}

func (at Place) measure(m Measure, s Setting) (Cell, error) {
	if err := m.Check(s); err != nil {
		return Cell{}, err
	}
	add := at.add
	if Precision.Given(s) && m.uses(s, Precision.Name) {
		add = at.grow
	}
	c, err := add(m, s)
	if !m.Formula && !m.derived {
		at.measured = append(at.measured, Measured{c, m, s})
	}
	return c, err
}

func (at Place) add(m Measure, s Setting) (Cell, error) {
	c, err := m.Add(at, s)
	if err != nil {
		return Cell{}, fault.Input("%w", err)
	}
	c.Value = sync.OnceValue(c.Value)
	return c, nil
}

// Load reads one of the program's own experiment files.
func (b *Builder) Load(file string) Experiment {
	text, err := fs.ReadFile(b.Source, file)
	b.Fail(err)
	e, err := b.Parse(path.Base(file), text)
	b.Fail(err)
	return e
}

// Published reads one of the program's files of published numbers, or returns nil after an error.
// They are for overlays: no stage but a drawing may depend on them.
func (b *Builder) Published(file string) *verdict.Sheet {
	s, err := verdict.Published{Shipped: b.Source}.Open(file)
	b.Fail(err)
	return s
}

// Caption states the setting, each method once, and the run.
func (b *Builder) Caption(setting string, methods ...string) string {
	var sentences []string
	if setting != "" {
		sentences = append(sentences, "Here "+setting+".")
	}
	for _, method := range methods {
		if method != "" && !slices.Contains(sentences, method) {
			sentences = append(sentences, method)
		}
	}
	sentences = append(sentences, fmt.Sprintf("Seed %d, %s profile.", b.Seed, b.Profile))
	if b.Profile.Rough() {
		sentences = append(sentences, "These numbers are rough.")
	}
	return strings.Join(sentences, " ")
}
