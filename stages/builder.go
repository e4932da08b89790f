package stages

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"phaselab/internal/fault"
	"phaselab/internal/published"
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
	// Published is for overlays only. No stage but a drawing may depend on it.
	Published published.Source
}

// Threshold adds the oracle threshold of one setting. The function returns it, with a caption, once the graph has run.
func (b *Builder) Threshold(setting Setting) (func() (tables.Cell, string), error) {
	pt, err := setting.resolve()
	if err != nil {
		return nil, err
	}
	c, err := quantileThreshold(site{b, "simulate", setting.describe()}, pt)
	return func() (tables.Cell, string) { return tableCell(c.value()), b.caption(setting.describe(), c.method) }, err
}

// Experiment adds the stages of every cell.
func (b *Builder) Experiment(e Experiment) (Pending, error) {
	axes := e.Sweep.axes()
	if len(axes) != 1 || len(e.Rows) == 0 {
		return Pending{}, fault.Input("%s needs a row, and a sweep of exactly one key", e.Name)
	}
	family, build := slices.Sorted(maps.Keys(measures)), b.table
	if _, isCurve := curveAxes[e.Rows[0].Measure]; isCurve {
		family, build = slices.Sorted(maps.Keys(curveAxes)), b.curves
	}
	for _, row := range e.Rows {
		if err := oneOf("measure", row.Measure, family); err != nil {
			return Pending{}, err
		}
	}
	return build(e, axes[0])
}

// eachCell visits the grid row after row.
func (b *Builder) eachCell(e Experiment, across axis, visit func(at site, row Row, column int, pt point) error) error {
	for _, row := range e.Rows {
		for column, value := range across.values {
			at := site{b, e.Name, fmt.Sprintf("%s at %s = %s", row.Name, across.key, value.text)}
			pt, err := e.Setting.with(value.setting).with(row.Setting).resolve()
			if err == nil {
				err = visit(at, row, column, pt)
			}
			if err != nil {
				return fmt.Errorf("%s, row %s: %w", e.Name, at.item, err)
			}
		}
	}
	return nil
}

func (b *Builder) table(e Experiment, across axis) (Pending, error) {
	pending := Pending{Name: e.Name}
	var cells []cell
	var methods []string
	err := b.eachCell(e, across, func(at site, row Row, _ int, pt point) error {
		c, err := measures[row.Measure](at, pt)
		cells, methods = append(cells, c), append(methods, c.method)
		if c.node != nil {
			pending.Nodes = append(pending.Nodes, c.node)
		}
		return err
	})
	pending.Finish = func() Output {
		table := &tables.Table{Corner: across.key, Fold: e.Fold}
		for _, column := range across.values {
			table.Columns = append(table.Columns, tables.Heading{Name: column.text, Label: column.text})
		}
		for i, row := range e.Rows {
			heading := tables.Heading{Name: row.Name, Label: row.label()}
			table.Rows = append(table.Rows, tables.Row{Heading: heading, Decimals: row.Decimals, Rule: row.Rule, Cells: tableCells(cells[i*len(across.values):][:len(across.values)])})
		}
		return Output{Name: e.Name, Title: e.Title, Caption: b.caption(e.Setting.describe(), methods...), Notes: e.Notes, Table: table}
	}
	return pending, err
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
