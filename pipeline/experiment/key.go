package experiment

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"phaselab/internal/fault"
)

// A Key is something that an experiment file can set or sweep, with values of type T.
type Key[T ~int | ~float64 | ~string | ~[]float64] Declaration

// A Declaration is all that is said about a key. Only Name is needed.
type Declaration struct {
	Name  string
	Label string // in print, if that is not the name
	Help  string // a phrase, such as "the number of rows"

	Required bool
	Min, Max float64  // of a number, if Min < Max
	Choices  []string // of a word, if any
	// Functions lets a word also name one of the file's [functions], which the measure gets from [Place.Function].
	Functions bool
	// Usual is the word that the measure takes if none is given.
	Usual string

	// Applies, if set, reports whether the key changes anything at a setting.
	Applies func(Setting) bool
	// Advice follows the refusal of a key that would be ignored, in place of the list of measures that read it.
	Advice string
	// Replaces names a key that says the same in another way. Giving either overrides both.
	Replaces string
	Unstated bool // left out of a caption's setting, as the measures' methods state it
	Fixed    bool // cannot be swept
}

// MaxTrials is the limit of one cell.
const MaxTrials = 10_000_000

// Trials is the one key that every measure accepts.
var Trials = Key[int]{Name: "trials", Help: "the number of trials; the profile decides unless it is given", Min: 1, Max: MaxTrials, Unstated: true}

// AnyKey is a Key of any type.
type AnyKey interface{ declared() key }

// Keys is a list of keys of any types.
type Keys []AnyKey

type key struct {
	Declaration
	kind Kind
}

var kinds = map[reflect.Kind]Kind{reflect.Int: Whole, reflect.Float64: Real, reflect.String: Word, reflect.Slice: List}

func (k Key[T]) declared() key { return key{Declaration(k), kinds[reflect.TypeFor[T]().Kind()]} }

func (k key) declared() key { return k }

// valueIn returns the key's value in a setting, or else its usual one.
func (k key) valueIn(s Setting) (Value, bool) {
	if v, given := s[k.Name]; given {
		return v, true
	}
	return wordValue(k.Usual), k.Usual != ""
}

func (keys Keys) find(name string) (key, bool) {
	for _, k := range keys {
		if k := k.declared(); k.Name == name {
			return k, true
		}
	}
	return key{}, false
}

// Is returns the setting that gives this key alone.
func (k Key[T]) Is(value T) Setting {
	v := reflect.ValueOf(value)
	switch kind := k.declared().kind; kind {
	case Word:
		return Setting{k.Name: wordValue(v.String())}
	case List:
		list, _ := reflect.TypeAssert[[]float64](v.Convert(reflect.TypeFor[[]float64]()))
		return Setting{k.Name: listValue(list)}
	default:
		return Setting{k.Name: numberValue(kind, v.Convert(reflect.TypeFor[float64]()).Float())}
	}
}

// Given reports whether the setting has the key.
func (k Key[T]) Given(s Setting) bool { return s.gives(k.Name) }

// Of returns the key's value, or T's zero if it is not given.
func (k Key[T]) Of(s Setting) (value T) {
	given, to := s[k.Name], reflect.ValueOf(&value).Elem()
	switch k.declared().kind {
	case Whole:
		to.SetInt(int64(given.Number))
	case Real:
		to.SetFloat(given.Number)
	case Word:
		to.SetString(given.Text)
	case List:
		to.Set(reflect.ValueOf(given.List).Convert(to.Type()))
	}
	return value
}

// Or returns the key's value, or otherwise if it is not given.
func (k Key[T]) Or(s Setting, otherwise T) T {
	if k.Given(s) {
		return k.Of(s)
	}
	return otherwise
}

// Check refuses a setting that lacks a required key, or gives one a value that its declaration rules out.
// An error about one key starts with its name, which is how it is traced to its line.
func (keys Keys) Check(s Setting) error {
	for _, k := range keys {
		if err := k.declared().check(s); err != nil {
			return err
		}
	}
	return nil
}

func (k key) check(s Setting) error {
	v, given := s[k.Name]
	switch {
	case !given && k.Required:
		return fault.Input("%s is not given", k.described())
	case !given:
		return nil
	case k.Min < k.Max && !(k.Min <= v.Number && v.Number <= k.Max):
		return fault.Input("%s is %s; it must be from %s to %s", k.Name, v.Text, numberValue(k.kind, k.Min).Text, numberValue(k.kind, k.Max).Text)
	case k.Choices != nil:
		return oneOf(k.Name, v.Text, slices.Concat(k.Choices, v.functions))
	}
	return nil
}

func (k key) described() string {
	if k.Help == "" {
		return k.Name
	}
	return k.Name + ", " + k.Help + ","
}

func (k key) label() string { return cmp.Or(k.Label, strings.ReplaceAll(k.Name, "_", " ")) }

func oneOf(name, given string, choices []string) error {
	if slices.Contains(choices, given) {
		return nil
	}
	return fault.Input("%s is %q; it must be one of %v", name, given, choices)
}

// Words lists values of a named string type as a key's Choices.
func Words[T ~string](values ...T) []string {
	words := make([]string, len(values))
	for i, v := range values {
		words[i] = string(v)
	}
	return words
}
