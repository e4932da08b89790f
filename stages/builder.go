package stages

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"phaselab/internal/fault"
	"phaselab/pipeline"
	"phaselab/stages/estimate"
	"phaselab/tables"
)

// Package is this package's import path. Its fingerprint covers all that computes or renders an output.
var Package = reflect.TypeFor[Builder]().PkgPath()

// A Builder adds to a graph the stages that outputs need.
type Builder struct {
	Graph   *pipeline.Graph
	Profile Profile
	Seed    uint64
}

// Threshold adds the oracle threshold of one setting. The function returns it, with a caption, once the graph has run.
func (b *Builder) Threshold(setting Setting) (func() (tables.Cell, string), error) {
	c, err := site{b, "simulate", setting.describe()}.measure("threshold", setting)
	return func() (tables.Cell, string) { return tableCell(c.value()), b.caption(setting.describe(), c.method) }, err
}

func (at site) measure(name string, setting Setting) (cell, error) {
	if err := oneOf("measure", name, slices.Sorted(maps.Keys(measures))); err != nil {
		return cell{}, err
	}
	pt, err := setting.resolve()
	if err != nil {
		return cell{}, err
	}
	return measures[name](at, pt)
}

// Experiment adds the stages of every cell.
func (b *Builder) Experiment(e Experiment) (Pending, error) {
	axes := e.Sweep.axes()
	if len(axes) != 1 {
		return Pending{}, fault.Input("%s: the sweep must list exactly one key", e.Name)
	}
	across := axes[0]
	pending := Pending{Name: e.Name}
	cells := make([][]cell, len(e.Rows))
	var methods []string
	for i, row := range e.Rows {
		for _, column := range across.values {
			at := site{b, e.Name, fmt.Sprintf("%s at %s = %s", row.Name, across.key, column.text)}
			c, err := at.measure(row.Measure, e.Setting.with(column.setting).with(row.Setting))
			if err != nil {
				return Pending{}, fmt.Errorf("%s, row %s: %w", e.Name, at.item, err)
			}
			cells[i], methods = append(cells[i], c), append(methods, c.method)
			if c.node != nil {
				pending.Nodes = append(pending.Nodes, c.node)
			}
		}
	}
	pending.Finish = func() Output {
		table := &tables.Table{Corner: across.key, Fold: e.Fold}
		for _, column := range across.values {
			table.Columns = append(table.Columns, tables.Heading{Name: column.text, Label: column.text})
		}
		for i, row := range e.Rows {
			heading := tables.Heading{Name: row.Name, Label: cmp.Or(row.Label, row.Name)}
			table.Rows = append(table.Rows, tables.Row{Heading: heading, Decimals: row.Decimals, Rule: row.Rule, Cells: tableCells(cells[i])})
		}
		return Output{Name: e.Name, Title: e.Title, Caption: b.caption(e.Setting.describe(), methods...), Notes: e.Notes, Table: table}
	}
	return pending, nil
}

func tableCells(cells []cell) []tables.Cell {
	values := make([]tables.Cell, len(cells))
	for i, c := range cells {
		values[i] = tableCell(c.value())
	}
	return values
}

func tableCell(e estimate.Estimate) tables.Cell {
	return tables.Cell{Value: tables.Number(e.Value), Std: tables.Number(e.Std), SE: tables.Number(e.SE), Note: e.Note}
}

// caption states the setting, each method once, and the run.
func (b *Builder) caption(setting string, methods ...string) string {
	var sentences []string
	if setting != "" {
		sentences = append(sentences, "Here "+setting+".")
	}
	for _, method := range methods {
		if method != "" && !slices.Contains(sentences, method) {
			sentences = append(sentences, method)
		}
	}
	sentences = append(sentences, fmt.Sprintf("Seed %d, %s profile.", b.Seed, b.Profile.Name))
	if b.Profile.Rough {
		sentences = append(sentences, "These numbers are rough.")
	}
	return strings.Join(sentences, " ")
}
