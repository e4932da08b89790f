package artifact

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"phaselab/internal/fault"
	"phaselab/pipeline/artifact/summary"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
)

// A Paper is all that the kit needs to know about one paper.
type Paper struct {
	Title string
	Short string // names it on one line of a summary, if the title is too long
	// Package is the import path of the paper's code, whose fingerprint its results carry. It is "main" by default.
	Package  string
	Measures []experiment.Measure
	// Keys may list the measures' keys in the order in which captions state them and sweeps nest.
	Keys    experiment.Keys
	Outputs []Output
	// About says in a few sentences what the paper is about, and defines its symbols.
	About string
	// Equations are shown in the report under each output whose words cite them.
	Equations []Equation
}

// An Equation is a formula that is cited by name.
type Equation = summary.Equation

// An Output is a table or a figure, or both, that the artifact makes.
type Output struct {
	Name   string
	Target string // a group of outputs that can be run by this name, such as "tables"
	// Add puts the output's stages in the graph. The function that it returns lays out their results once
	// they have run; it is not cached, so anything slow belongs in a stage.
	Add func(*experiment.Builder) func() experiment.Result
	// File is the embedded experiment file, if any, that the init command offers as a template.
	File string

	// Published is the embedded file of the numbers that the paper prints for this output, if it has any.
	Published string
	// Printed makes checks of those numbers. By default the file has the columns row, column and value,
	// and perhaps table, std and se, and the table must agree with it within both sides' errors.
	Printed func(published *verdict.Sheet, name string, ours experiment.Result) ([]verdict.Check, error)
	// OwnProtocol is set if the paper profile measures this output in another way, so that it cannot be held to the reference run.
	OwnProtocol bool
	// ReadPoints reads the figure's CSV, if the Result gives it a form of its own.
	ReadPoints func(*verdict.Sheet) ([]verdict.Number, error)
}

// FromFile is the output of an embedded experiment file, named after it. Each of finish may change the result.
func FromFile(file string, finish ...func(*experiment.Grid, *experiment.Result)) Output {
	return Output{
		Name: strings.TrimSuffix(path.Base(file), path.Ext(file)), File: file,
		Add: func(b *experiment.Builder) func() experiment.Result {
			g := b.Grid(b.Load(file))
			return func() experiment.Result {
				r := g.Result()
				for _, change := range finish {
					change(g, &r)
				}
				return r
			}
		},
	}
}

// In puts the output in a target.
func (o Output) In(target string) Output {
	o.Target = target
	return o
}

// Against names the embedded file of the output's published numbers.
func (o Output) Against(published string) Output {
	o.Published = published
	return o
}

func (p *Paper) summary() summary.Paper {
	return summary.Paper{Title: p.Title, Short: cmp.Or(p.Short, p.Title), About: p.About, Equations: p.Equations}
}

// printedChecks holds a result to the output's published numbers, if it has any.
func (o Output) printedChecks(published verdict.Published, ours experiment.Result) ([]verdict.Check, error) {
	if o.Published == "" {
		return nil, nil
	}
	file, err := published.Open(o.Published)
	if err != nil {
		return nil, err
	}
	if o.Printed != nil {
		return o.Printed(file, o.Name, ours)
	}
	listed, err := verdict.ReadCells(file)
	if err != nil {
		return nil, err
	}
	listed = slices.DeleteFunc(listed, func(c verdict.Listed) bool { return c.Table != "" && !strings.EqualFold(c.Table, o.Name) })
	switch {
	case ours.Table == nil:
		return nil, fault.Input("%s has no table to compare with %s", o.Name, file.Name)
	case len(listed) == 0 && !published.Replaced(o.Published):
		return nil, fault.Input("%s has no line whose table is %s", file.Name, o.Name)
	}
	cells, err := verdict.ExpectedChecks(verdict.Printed, listed, ours.Table, false)
	return verdict.WithRows(cells, verdict.Sharing{Ours: true, Theirs: true}), err
}
