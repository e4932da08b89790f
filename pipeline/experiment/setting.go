package experiment

import (
	"maps"
	"math"
	"strconv"
	"strings"
)

// A Kind is the type of a key's values.
type Kind int

// The kinds.
const (
	Whole Kind = iota
	Real
	Word
	List // of real numbers

	// Only a function's own keys take these. Such a key is open, and each of its values has the kind in which it was written.
	wholeList
	truth
	open
)

// A Value is what one key is set to.
type Value struct {
	Kind   Kind
	Text   string // as it is printed, whatever the kind
	Number float64
	List   []float64

	functions []string // the names that a word may have besides its key's Choices
}

func (v Value) numeric() bool { return v.Kind == Whole || v.Kind == Real }

func numberValue(kind Kind, number float64) Value {
	v := Value{Kind: kind, Number: number, Text: strconv.FormatFloat(number, 'g', -1, 64)}
	if math.IsInf(number, 1) {
		v.Text = "inf"
	} else if kind == Whole {
		v.Text = strconv.FormatFloat(number, 'f', 0, 64)
	}
	return v
}

func wordValue(word string) Value { return Value{Kind: Word, Text: word} }

func listValue(list []float64) Value {
	parts := make([]string, len(list))
	for i, number := range list {
		parts[i] = numberValue(Real, number).Text
	}
	return Value{Kind: List, Text: strings.Join(parts, "/"), List: list}
}

// A Setting holds the keys that were given, by name. It is read and made through the methods of [Key].
type Setting map[string]Value

func (s Setting) gives(name string) bool {
	_, given := s[name]
	return given
}

// With returns a copy of s, overridden by the others in turn.
func (s Setting) With(others ...Setting) Setting {
	joined := make(Setting, len(s)+len(others))
	maps.Copy(joined, s)
	for _, other := range others {
		maps.Copy(joined, other)
	}
	return joined
}

// Without returns a copy of s that lacks the keys.
func (s Setting) Without(keys ...AnyKey) Setting {
	rest := s.With()
	for _, k := range keys {
		delete(rest, k.declared().Name)
	}
	return rest
}

// Texts returns the values as they are printed, which tells one setting from another.
func (s Setting) Texts() map[string]string {
	texts := make(map[string]string, len(s))
	for name, v := range s {
		texts[name] = v.Text
	}
	return texts
}

// A Sweep lists values for keys, by name.
type Sweep map[string][]Value

func (s Sweep) with(other Sweep) Sweep {
	joined := Sweep{}
	maps.Copy(joined, s)
	maps.Copy(joined, other)
	return joined
}

// An axis is one swept key.
type axis struct {
	key
	values []Value
}

// describe is "n = 500" for a number, and a word alone.
func (a axis) describe(v Value) string {
	if v.Kind == Word {
		return v.Text
	}
	return a.label() + " = " + v.Text
}
