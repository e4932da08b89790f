package stages

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"phaselab/stages/shuffled/model"
)

// A Setting holds the keys that were given. A row's keys override the sweep's, and those the experiment's.
// An error about one key starts with that key, which is how it is traced to its line.
type Setting struct {
	N      *int          `toml:"n"`
	Design *model.Design `toml:"design"`
	Trials *int          `toml:"trials"`

	// Shuffled regression.
	M          *int           `toml:"m"`
	P          *int           `toml:"p"`
	Moved      *int           `toml:"moved"`
	MovedShare *float64       `toml:"moved_share"`
	SNR        *float64       `toml:"snr"`
	Estimator  *Estimator     `toml:"estimator"`
	Spectrum   model.Spectrum `toml:"spectrum"`
	Signal     *model.Signal  `toml:"signal"`
	ErrorLevel *float64       `toml:"error_level"`
	SearchTop  *float64       `toml:"search_top"`

	// Double descent.
	D          *int     `toml:"d"`
	Ratio      *float64 `toml:"ratio"`
	Covariance *string  `toml:"covariance"`
	Kappa      *float64 `toml:"kappa"`
	Noise      *float64 `toml:"noise"`
}

// A Sweep lists values for the Setting keys of the same names.
type Sweep struct {
	N      []int          `toml:"n"`
	Design []model.Design `toml:"design"`
	Trials []int          `toml:"trials"`

	M          []int            `toml:"m"`
	P          []int            `toml:"p"`
	Moved      []int            `toml:"moved"`
	MovedShare []float64        `toml:"moved_share"`
	SNR        []float64        `toml:"snr"`
	Estimator  []Estimator      `toml:"estimator"`
	Spectrum   []model.Spectrum `toml:"spectrum"`
	Signal     []model.Signal   `toml:"signal"`
	ErrorLevel []float64        `toml:"error_level"`

	D          []int     `toml:"d"`
	Ratio      []float64 `toml:"ratio"`
	Covariance []string  `toml:"covariance"`
	Kappa      []float64 `toml:"kappa"`
	Noise      []float64 `toml:"noise"`
}

// overlay returns base overridden by the keys that other gives.
func overlay[T Setting | Sweep](base, other T) T {
	from, to := reflect.ValueOf(&other).Elem(), reflect.ValueOf(&base).Elem()
	for i := range from.NumField() {
		if !from.Field(i).IsNil() {
			to.Field(i).Set(from.Field(i))
		}
	}
	return base
}

// with lets either way of giving h override the other.
func (s Setting) with(other Setting) Setting {
	if other.Moved != nil || other.MovedShare != nil {
		s.Moved, s.MovedShare = nil, nil
	}
	return overlay(s, other)
}

// keys lists the keys that s gives, with their values.
func (s Setting) keys() (keys, values []string) {
	for field, value := range reflect.ValueOf(s).Fields() {
		if !value.IsNil() {
			keys, values = append(keys, field.Tag.Get("toml")), append(values, settingText(reflect.Indirect(value)))
		}
	}
	return keys, values
}

func (s Setting) gives(key string) bool {
	keys, _ := s.keys()
	return slices.Contains(keys, key)
}

// describe lists the keys of s that a caption should state, as in "n = 500".
func (s Setting) describe(except ...string) string {
	var parts []string
	keys, values := s.keys()
	for i, key := range keys {
		// Each measure's method states its trials and level.
		if !slices.Contains(except, key) && key != "search_top" && key != "trials" && key != "error_level" {
			parts = append(parts, keyLabel(key)+" = "+values[i])
		}
	}
	return strings.Join(parts, ", ")
}

// keyLabel returns a key as it is printed.
func keyLabel(key string) string {
	if label, ok := map[string]string{"moved": "h", "moved_share": "τₕ", "ratio": "n/d", "kappa": "κ", "noise": "σ²"}[key]; ok {
		return label
	}
	return strings.ReplaceAll(key, "_", " ")
}

func settingText(v reflect.Value) string {
	switch {
	case v.CanFloat() && math.IsInf(v.Float(), 1):
		return "inf"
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

// An axis is one swept key.
type axis struct {
	key    string
	values []axisValue
}

type axisValue struct {
	text    string
	number  float64
	numeric bool
	setting Setting
}

// label is "n = 500" for a number, and a word alone.
func (a axis) label(v axisValue) string {
	if !v.numeric && a.key != "spectrum" {
		return v.text
	}
	return keyLabel(a.key) + " = " + v.text
}

func (s Sweep) axes() []axis {
	var axes []axis
	for field, list := range reflect.ValueOf(s).Fields() {
		if list.IsNil() {
			continue
		}
		a := axis{key: field.Tag.Get("toml")}
		for i := range list.Len() {
			a.values = append(a.values, newAxisValue(field, list.Index(i)))
		}
		axes = append(axes, a)
	}
	return axes
}

func newAxisValue(field reflect.StructField, value reflect.Value) axisValue {
	v := axisValue{text: settingText(value), numeric: value.CanInt() || value.CanFloat()}
	if v.numeric {
		v.number = value.Convert(reflect.TypeFor[float64]()).Float()
	}
	target := reflect.ValueOf(&v.setting).Elem().FieldByName(field.Name)
	if target.Kind() == reflect.Pointer {
		value = value.Addr()
	}
	target.Set(value)
	return v
}

// sweepOf returns the sweep of one numeric key. Whole-numbered keys round their values, and drop the repeats.
func sweepOf(key string, numbers []float64) Sweep {
	var s Sweep
	for field, list := range reflect.ValueOf(&s).Elem().Fields() {
		if field.Tag.Get("toml") != key {
			continue
		}
		for _, number := range numbers {
			if field.Type.Elem().Kind() == reflect.Int {
				number += 0.5
			}
			value := reflect.ValueOf(number).Convert(field.Type.Elem())
			if list.Len() == 0 || !list.Index(list.Len()-1).Equal(value) {
				list.Set(reflect.Append(list, value))
			}
		}
	}
	return s
}
