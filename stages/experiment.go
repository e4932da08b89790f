// Package stages turns experiments into a graph of stages, and the graph's results into outputs.
// The science lives in its subpackages, which know nothing of caching or rendering.
package stages

import (
	"bytes"
	"cmp"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"phaselab/stages/shuffled/model"
)

// An Experiment is a grid: each row measures one thing at each value of the sweep.
type Experiment struct {
	Name    string   `toml:"name"`
	Title   string   `toml:"title"`
	Notes   []string `toml:"notes"`
	Fold    int      `toml:"fold"`
	Stack   bool     `toml:"stack"`
	Setting Setting  `toml:"setting"`
	Sweep   Sweep    `toml:"sweep"`
	Rows    []Row    `toml:"row"`

	claims func(recoveries []plotted) []Claim // of a built-in figure
}

// A Setting holds the keys that were given. A row's keys override the sweep's, and those the experiment's.
type Setting struct {
	N          *int           `toml:"n"`
	M          *int           `toml:"m"`
	P          *int           `toml:"p"`
	Moved      *int           `toml:"moved"`
	Spectrum   model.Spectrum `toml:"spectrum"`
	Design     *model.Design  `toml:"design"`
	Signal     *model.Signal  `toml:"signal"`
	ErrorLevel *float64       `toml:"error_level"`
	Trials     *int           `toml:"trials"`
	SearchTop  *float64       `toml:"search_top"`
}

// A Sweep lists values for the Setting key of the same name.
type Sweep struct {
	N     []int `toml:"n"`
	M     []int `toml:"m"`
	P     []int `toml:"p"`
	Moved []int `toml:"moved"`
}

// A Row is one measure, with the settings in which it differs from the rest.
type Row struct {
	Name     string `toml:"name"`
	Label    string `toml:"label"`
	Measure  string `toml:"measure"`
	Decimals int    `toml:"decimals"`
	Rule     bool   `toml:"rule"`
	Setting
}

func (r Row) label() string { return cmp.Or(r.Label, r.Name) }

func parseExperiment(text []byte) (Experiment, error) {
	var e Experiment
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&e)
	return e, err
}

// with returns s overridden by the keys that other gives.
func (s Setting) with(other Setting) Setting {
	for field, value := range reflect.ValueOf(other).Fields() {
		if !value.IsNil() {
			reflect.ValueOf(&s).Elem().FieldByIndex(field.Index).Set(value)
		}
	}
	return s
}

// An axis is one swept key.
type axis struct {
	key    string
	values []axisValue
}

type axisValue struct {
	text    string
	setting Setting
}

func (s Sweep) axes() []axis {
	var axes []axis
	for field, list := range reflect.ValueOf(s).Fields() {
		if list.IsNil() {
			continue
		}
		a := axis{key: field.Tag.Get("toml"), values: make([]axisValue, list.Len())}
		for i := range a.values {
			value, target := list.Index(i), reflect.ValueOf(&a.values[i].setting).Elem().FieldByName(field.Name)
			a.values[i].text = settingText(value)
			if target.Kind() == reflect.Pointer {
				value = value.Addr()
			}
			target.Set(value)
		}
		axes = append(axes, a)
	}
	return axes
}

// describe lists the keys of s that a caption should state, as in "n = 500".
func (s Setting) describe() string {
	s.SearchTop, s.Trials, s.ErrorLevel = nil, nil, nil // Each measure's method states these.
	var parts []string
	for field, value := range reflect.ValueOf(s).Fields() {
		if !value.IsNil() {
			parts = append(parts, field.Tag.Get("toml")+" = "+settingText(reflect.Indirect(value)))
		}
	}
	return strings.Join(parts, ", ")
}

func settingText(v reflect.Value) string {
	switch {
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'g', -1, 64)
	case v.Kind() == reflect.Slice:
		parts := make([]string, v.Len())
		for i := range parts {
			parts[i] = settingText(v.Index(i))
		}
		return strings.Join(parts, "/")
	}
	return fmt.Sprint(v)
}
