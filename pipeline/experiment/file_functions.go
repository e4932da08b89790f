package experiment

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"phaselab/pipeline/function"
)

// readFunctions checks the file's [functions]. If a row takes one as its measure, the file gets a catalog of its own:
// the keys of its rows' built-in measures, and any others that it names, which may hold anything.
func (e *Experiment) readFunctions(file tomlTable, rows []any) error {
	if len(e.Functions) == 0 {
		return nil
	}
	own := &Catalog{measures: maps.Clone(e.catalog.measures)}
	for _, name := range slices.Sorted(maps.Keys(e.Functions)) {
		if err := e.checkFunction(name); err != nil {
			return e.source.errorAt("functions."+name, "%v", err)
		}
		own.measures[name] = Measure{Name: name}
	}
	var builtin []Measure
	for i, row := range e.Rows {
		m, err := own.Measure(row.MeasureName)
		if row.index = i; err != nil {
			return e.blame(&row, err)
		}
		if !e.isFunction(m.Name) {
			builtin = append(builtin, m)
		}
	}
	if len(builtin) == len(e.Rows) {
		return nil
	}
	needed := keysOf(builtin, nil)
	own.keys = slices.DeleteFunc(slices.Clone(e.catalog.keys), func(k key) bool {
		return !slices.ContainsFunc(needed, func(n key) bool { return n.Name == k.Name })
	})
	e.catalog = own
	return e.addOwnKeys(file, rows)
}

func (e *Experiment) isFunction(name string) bool {
	_, declared := e.Functions[name]
	return declared
}

func (e *Experiment) checkFunction(name string) error {
	if !outputName.MatchString(name) {
		return fmt.Errorf("a function is named %q; its name may hold only letters, digits, - and _", name)
	}
	for _, k := range e.catalog.keys {
		if k.Functions && slices.Contains(k.Choices, name) {
			return fmt.Errorf("%s is a built-in %s; give the function another name", name, k.Name)
		}
	}
	if _, _, err := function.Split(e.Functions[name]); err != nil {
		return fmt.Errorf("%s is %q; %w", name, e.Functions[name], err)
	}
	return nil
}

// addOwnKeys declares the keys that the file names and the catalog lacks, in the file's order and with their own capitals.
func (e *Experiment) addOwnKeys(file tomlTable, rows []any) error {
	_, rowKeys := LayoutKeys()
	places := map[string]string{} // the first of each key
	note := func(place string, decoded any, reserved ...string) {
		table, _ := decoded.(tomlTable) // Anything else is refused when it is read.
		for spelling := range table {
			if !slices.Contains(append(e.catalog.KeyNames(), reserved...), strings.ToLower(spelling)) {
				places[spelling] = cmp.Or(places[spelling], strings.ToLower(place+"."+spelling))
			}
		}
	}
	note("setting", file["setting"])
	note("sweep", file["sweep"])
	for i, decoded := range rows {
		row, _ := decoded.(tomlTable)
		note(fmt.Sprint("row", i), row, rowKeys...)
		note(fmt.Sprint("row", i, ".sweep"), row["sweep"])
	}
	lines := e.source.lines()
	byLine := func(a, b string) int { return cmp.Or(lines[places[a]]-lines[places[b]], cmp.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(places), byLine) {
		if name == "seed" || strings.TrimSpace(name) == "" {
			return e.source.errorAt(places[name], "%q cannot be a key: each trial is given its own seed, which follows from --seed, and then keys by name", name)
		}
		e.catalog.keys = append(e.catalog.keys, key{Declaration{Name: name}, open})
	}
	return nil
}

// wordsOf lists the values that a key may take in this file, if it has a list.
func (e *Experiment) wordsOf(k key) []string {
	if !k.Functions {
		return k.Choices
	}
	return slices.Concat(k.Choices, slices.Sorted(maps.Keys(e.Functions)))
}

// marked tells a key's check about a word that it cannot know: the name of one of the file's functions.
func (e *Experiment) marked(k key, v Value) Value {
	if k.Functions {
		v.functions = slices.Sorted(maps.Keys(e.Functions))
	}
	return v
}

// measureOf returns a row's measure, and the name that the row has unless it gives one.
func (e *Experiment) measureOf(row Row) (m Measure, name string, err error) {
	name = row.MeasureName
	switch {
	case !e.isFunction(name) && row.Field != "":
		return m, name, e.source.errorAt(fmt.Sprint("row", row.index, ".field"), "field is for a measure that is one of the file's [functions]")
	case !e.isFunction(name):
		if m, err = e.catalog.Measure(name); err != nil {
			err = e.blame(&row, err)
		}
		return m, name, err
	case row.Field != "" && slices.ContainsFunc(e.Rows, func(r Row) bool { return r.MeasureName != name }):
		name += "/" + row.Field
	case row.Field != "":
		name = row.Field
	}
	return simulation(row.MeasureName, row.Field, e.catalog.keys), name, nil
}
