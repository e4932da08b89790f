package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"phaselab/internal/fault"
)

// Parse decodes and checks the contents of an experiment file.
func (c *Catalog) Parse(path string, text []byte) (Experiment, error) {
	text, err := Decode(text)
	e := Experiment{catalog: c, source: source{path, text}}
	if err != nil {
		return e, fault.Input("%w", err)
	}
	// The keys of a setting are the papers' own, so no struct can hold them: they are read from a second decoding.
	var file tomlTable
	if err := cmp.Or(toml.Unmarshal(text, &file), toml.Unmarshal(text, &e)); err != nil {
		return e, e.source.explain(err)
	}
	if err := e.readKeys(file); err != nil {
		return e, err
	}
	stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	e.nameLacksLetters = e.Name == "" && notASCII.MatchString(stem)
	e.Name = cmp.Or(e.Name, strings.Trim(notInNames.ReplaceAllString(stem, "-"), "-_"), "experiment")
	e.Title = cmp.Or(e.Title, e.Name)
	for i := range e.Rows {
		row := &e.Rows[i]
		var usualName string
		row.index = i
		if row.Measure, usualName, err = e.measureOf(*row); err != nil {
			return e, err
		}
		row.Label = cmp.Or(row.Label, row.Name, usualName)
		if !rowName.MatchString(usualName) { // A field may have any name.
			usualName = fmt.Sprint(row.MeasureName, "/", i+1)
		}
		row.Name = cmp.Or(row.Name, usualName)
	}
	if e.Expected != "" && !filepath.IsAbs(e.Expected) {
		e.Expected = filepath.Join(filepath.Dir(path), e.Expected)
	}
	return e, e.check()
}

// Decode returns a file's bytes as UTF-8, without any byte order mark.
func Decode(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}

// NameLacksLetters reports whether the name was made from the file's, and lost letters that may tell it from another.
func (e Experiment) NameLacksLetters() bool { return e.nameLacksLetters }

// Text returns the file's contents, without any byte order mark.
func (e Experiment) Text() []byte { return e.source.text }

// Blame places an error about one of the file's top-level keys, which it must start with, at that key's line.
func (e Experiment) Blame(err error) error { return e.blame(nil, err) }

var (
	notASCII     = regexp.MustCompile(`[^[:ascii:]]`)
	notInNames   = regexp.MustCompile(`[^A-Za-z0-9_]+`)
	typeMismatch = regexp.MustCompile(`^cannot (?:decode TOML|store) (?:an? )?([a-z ]+?) (?:into|in) .* of type \*?(\S+)$`)
)

// explain rewrites a decoding error in the file's own terms.
func (s source) explain(err error) error {
	decode, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fault.Input("%s: %w", s.path, err)
	}
	line, _ := decode.Position()
	problem := strings.TrimPrefix(decode.Error(), "toml: ")
	if m := typeMismatch.FindStringSubmatch(problem); m != nil {
		takes := map[string]string{"int": "one whole number", "float64": "a number", "bool": "true or false", "string": "text in quotes", "map[string]string": "a table"}[m[2]]
		problem = fmt.Sprintf("this key takes %s, not a TOML %s", cmp.Or(takes, "a list in [ ]"), m[1])
	}
	return fault.Input("%s:%d: %s", s.path, line, problem)
}

// A tomlTable is a table as the library decodes it.
type tomlTable = map[string]any

// LayoutKeys lists the keys that a file, and each of its rows, may have besides those of a setting.
func LayoutKeys() (file, row []string) {
	tags := func(t reflect.Type) (names []string) {
		for field := range t.Fields() {
			if name := field.Tag.Get("toml"); name != "" && name != "-" {
				names = append(names, name)
			}
		}
		return names
	}
	return append(tags(reflect.TypeFor[Experiment]()), "setting", "sweep"), append(tags(reflect.TypeFor[Row]()), "sweep")
}

// readKeys fills in the settings and sweeps, and refuses any key that is not known where it stands.
func (e *Experiment) readKeys(decoded tomlTable) error {
	fileKeys, rowKeys := LayoutKeys()
	file, err := e.table("", decoded, fileKeys)
	if err != nil {
		return err
	}
	rows, isList := file["row"].([]any)
	if !isList { // One row may be written as [row].
		rows = []any{file["row"]}
	}
	if err := e.readFunctions(file, rows); err != nil {
		return err
	}
	setting, err := e.table("setting", file["setting"], e.catalog.KeyNames())
	if err != nil {
		return err
	}
	if e.Setting, err = e.readSetting("setting", setting); err != nil {
		return err
	}
	if e.Sweep, err = e.readSweep("sweep", file["sweep"]); err != nil {
		return err
	}
	for i := range e.Rows {
		place := fmt.Sprint("row", i)
		row, err := e.table(place, rows[i], slices.Concat(rowKeys, e.catalog.KeyNames()))
		if err != nil {
			return err
		}
		settings := maps.Clone(row) // A function's key may share its name with one of a row's own.
		maps.DeleteFunc(settings, func(name string, _ any) bool { return slices.Contains(rowKeys, name) })
		if e.Rows[i].Setting, err = e.readSetting(place, settings); err != nil {
			return err
		}
		if e.Rows[i].Sweep, err = e.readSweep(place+".sweep", row["sweep"]); err != nil {
			return err
		}
	}
	return nil
}

// table returns a decoded table, which may be absent, with its keys in lower case.
func (e *Experiment) table(place string, decoded any, known []string) (tomlTable, error) {
	written, isTable := decoded.(tomlTable)
	if decoded != nil && !isTable {
		return nil, e.source.errorAt(place, "this key takes a table of keys, not a TOML %s", tomlType(decoded))
	}
	table := tomlTable{}
	for _, spelling := range slices.Sorted(maps.Keys(written)) {
		name := spelling // A function's keys keep their capitals.
		if !slices.Contains(known, name) {
			name = strings.ToLower(name)
		}
		at := strings.TrimPrefix(place+"."+name, ".")
		if !slices.Contains(known, name) {
			return nil, e.source.errorAt(at, "there is no key %q here; the keys are %s", spelling, strings.Join(known, ", "))
		}
		if table[name] != nil {
			return nil, e.source.errorAt(at, "%s is given twice: capital and small letters name the same key", name)
		}
		table[name] = written[spelling]
	}
	return table, nil
}

func (e *Experiment) readSetting(place string, table tomlTable) (Setting, error) {
	s := Setting{}
	for _, k := range e.catalog.keys {
		if table[k.Name] == nil {
			continue
		}
		v, ok := valueOf(k.kind, table[k.Name])
		if !ok {
			takes := []string{Whole: "one whole number (lists go under [sweep])", Real: "one number (lists go under [sweep])", Word: "text in quotes", List: "a list of numbers in [ ]", open: anyValue}
			return nil, e.source.errorAt(place+"."+k.Name, "this key takes %s, not a TOML %s", takes[k.kind], tomlType(table[k.Name]))
		}
		s[k.Name] = e.marked(k, v)
	}
	return s, nil
}

func (e *Experiment) readSweep(place string, decoded any) (Sweep, error) {
	sweepable := slices.DeleteFunc(e.catalog.KeyNames(), func(name string) bool {
		k, _ := e.catalog.key(name)
		return k.Fixed
	})
	table, err := e.table(place, decoded, sweepable)
	s := Sweep{}
	for _, k := range e.catalog.keys {
		if table[k.Name] == nil {
			continue
		}
		list, isList := table[k.Name].([]any)
		if !isList {
			return nil, e.source.errorAt(place+"."+k.Name, "this key takes a list in [ ], not a TOML %s", tomlType(table[k.Name]))
		}
		s[k.Name] = make([]Value, len(list))
		for i, item := range list {
			v, ok := valueOf(k.kind, item)
			if s[k.Name][i] = e.marked(k, v); !ok {
				takes := []string{Whole: "whole numbers", Real: "numbers", Word: "texts in quotes", List: "lists of numbers", open: "values, each " + anyValue}
				return nil, e.source.errorAt(place+"."+k.Name, "this key takes a list of %s, and holds a TOML %s", takes[k.kind], tomlType(item))
			}
		}
	}
	return s, err
}

// valueOf converts a decoded value, and reports whether it is of the kind.
func valueOf(kind Kind, decoded any) (Value, bool) {
	if kind == open {
		return valueAsWritten(decoded)
	}
	switch v := decoded.(type) {
	case int64:
		return numberValue(kind, float64(v)), kind == Whole || kind == Real
	case float64:
		return numberValue(Real, v), kind == Real
	case string:
		return wordValue(v), kind == Word
	case []any:
		list, ok := make([]float64, len(v)), kind == List
		for i, item := range v {
			number, isNumber := valueOf(Real, item)
			list[i], ok = number.Number, ok && isNumber
		}
		return listValue(list), ok
	}
	return Value{}, false
}

// tomlType names the type of a decoded value as TOML does.
const anyValue = "a number, text in quotes, true, false or a list of numbers"

func valueAsWritten(decoded any) (Value, bool) {
	switch v := decoded.(type) {
	case int64:
		return valueOf(Whole, v)
	case float64:
		return valueOf(Real, v)
	case bool:
		if v {
			return Value{Kind: truth, Text: "true", Number: 1}, true
		}
		return Value{Kind: truth, Text: "false"}, true
	case []any:
		list, ok := valueOf(List, v)
		if !slices.ContainsFunc(v, func(item any) bool { return tomlType(item) != "integer" }) {
			list.Kind = wholeList
		}
		return list, ok
	}
	return valueOf(Word, decoded)
}

func tomlType(decoded any) string {
	names := map[reflect.Kind]string{
		reflect.Int64: "integer", reflect.Float64: "float", reflect.String: "string", reflect.Bool: "boolean",
		reflect.Slice: "array", reflect.Map: "table", reflect.Struct: "date or time",
	}
	return names[reflect.ValueOf(decoded).Kind()]
}
