// Package tidy writes single trials as CSV, with a line for each trial and a column for each key and result.
package tidy

import (
	"encoding/csv"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"phaselab/pipeline/experiment"
	"phaselab/tables"
)

// A Sheet gathers the trials of some experiments. It holds only where to find them, and reads them as it writes.
type Sheet struct {
	keys, results []string // the columns
	groups        []*group
}

// A group is the trials of one setting and one source of draws. Several cells may each see some results of them.
type group struct {
	experiment string
	measure    string // if the trials are that measure's alone
	setting    experiment.Setting
	series     []experiment.Series
}

// Add takes in an experiment's cells, and reports whether any of them keeps its trials.
func (s *Sheet) Add(name string, cells []experiment.Measured) (keeps bool) {
	groups := map[string]*group{}
	for _, cell := range cells {
		if cell.Series == nil {
			continue
		}
		keeps = true
		for _, series := range cell.Series() {
			setting := cell.Stated(series)
			g := &group{experiment: name, setting: setting}
			if series.Draws == "" {
				g.measure = cell.Measure.Name
			}
			id := fmt.Sprintf("%q %q %q", g.measure, series.Draws, setting.Texts())
			if groups[id] == nil {
				groups[id], s.groups = g, append(s.groups, g)
				s.keys = appendNew(s.keys, cell.InOrder(setting))
			}
			groups[id].series = append(groups[id].series, series)
			for t := range series.Trials {
				s.results = appendNew(s.results, t.Names)
			}
		}
	}
	return keeps
}

func appendNew(list, names []string) []string {
	for _, name := range names {
		if !slices.Contains(list, name) {
			list = append(list, name)
		}
	}
	return list
}

// Empty reports whether no trial was found.
func (s *Sheet) Empty() bool { return s.results == nil }

// Write streams the CSV. Trials are numbered from 1, and a key or a result that a trial lacks is empty.
func (s *Sheet) Write(to io.Writer) error {
	w := csv.NewWriter(to)
	before := []string{"experiment"}
	if slices.ContainsFunc(s.groups, func(g *group) bool { return g.measure != "" }) {
		before = append(before, "measure")
	}
	if err := w.Write(s.header(before)); err != nil {
		return err
	}
	for _, g := range s.groups {
		start := []string{g.experiment, g.measure}[:len(before)]
		for _, key := range s.keys {
			start = append(start, tables.Inert(g.setting[key].Text))
		}
		for number, results := range g.trials() {
			line := slices.Concat(start, []string{strconv.Itoa(number + 1)})
			for _, name := range s.results {
				line = append(line, spell(results, name))
			}
			if err := w.Write(line); err != nil {
				return err
			}
		}
	}
	w.Flush()
	return w.Error()
}

// header gives a key or a result a longer name where its own is taken.
func (s *Sheet) header(before []string) []string {
	taken := append(slices.Clone(before), "trial")
	distinct := func(names []string, ending string) (columns []string) {
		for _, name := range names {
			for slices.Contains(taken, name) {
				name += ending
			}
			taken, columns = append(taken, name), append(columns, tables.Inert(name))
		}
		return columns
	}
	return slices.Concat(before, distinct(s.keys, "_key"), []string{"trial"}, distinct(s.results, "_result"))
}

func spell(results map[string]float64, name string) string {
	result, given := results[name]
	if !given {
		return ""
	}
	return strings.TrimPrefix(strconv.FormatFloat(result, 'g', -1, 64), "+") // Both R and pandas read Inf and NaN.
}

// trials merges the group's series by trial. A result that some cell averages comes from
// such cells alone, so that its column has just the trials of the table's mean.
func (g *group) trials() iter.Seq2[int, map[string]float64] {
	averaged := map[string]bool{}
	for _, series := range g.series {
		averaged[series.Averaged] = true
	}
	return func(yield func(int, map[string]float64) bool) {
		readers := make([]*reader, len(g.series))
		for i, series := range g.series {
			next, stop := iter.Pull(series.Trials)
			defer stop()
			readers[i] = &reader{averaged: series.Averaged, next: next}
			readers[i].advance()
		}
		results := map[string]float64{}
		for {
			if readers = slices.DeleteFunc(readers, func(r *reader) bool { return !r.more }); len(readers) == 0 {
				return
			}
			number := slices.MinFunc(readers, func(a, b *reader) int { return a.trial.Number - b.trial.Number }).trial.Number
			clear(results)
			for _, r := range readers {
				if r.trial.Number == number {
					r.take(results, averaged)
				}
			}
			if !yield(number, results) {
				return
			}
		}
	}
}

// A reader stands at one trial of a series.
type reader struct {
	averaged string
	next     func() (experiment.Trial, bool)
	trial    experiment.Trial
	more     bool
}

func (r *reader) advance() { r.trial, r.more = r.next() }

// take copies the trial's results, but for those that only other series average, and moves on.
func (r *reader) take(results map[string]float64, averaged map[string]bool) {
	for i, name := range r.trial.Names {
		if name == r.averaged || !averaged[name] {
			results[name] = r.trial.Results[i]
		}
	}
	r.advance()
}
