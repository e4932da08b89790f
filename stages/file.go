package stages

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"phaselab/internal/fault"
)

// A source is the file that an experiment came from.
type source struct {
	path string
	text []byte
}

// ParseExperiment decodes the contents of a user's file.
func ParseExperiment(path string, text []byte) (Experiment, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	if err != nil {
		return Experiment{}, fault.Input("%w", err)
	}
	return parseExperiment(source{path, text})
}

func parseExperiment(from source) (Experiment, error) {
	e := Experiment{source: from}
	if err := toml.NewDecoder(bytes.NewReader(from.text)).DisallowUnknownFields().Decode(&e); err != nil {
		return e, from.explain(err)
	}
	stem := strings.TrimSuffix(filepath.Base(from.path), filepath.Ext(from.path))
	e.Name = cmp.Or(e.Name, strings.Trim(notInNames.ReplaceAllString(stem, "-"), "-_"), "experiment")
	e.Title = cmp.Or(e.Title, e.Name)
	for i := range e.Rows {
		e.Rows[i].index, e.Rows[i].Name = i, cmp.Or(e.Rows[i].Name, e.Rows[i].Measure)
	}
	if e.Expected != "" && !filepath.IsAbs(e.Expected) {
		e.Expected = filepath.Join(filepath.Dir(from.path), e.Expected)
	}
	return e, e.check()
}

// Origin identifies the experiment's file and its expected numbers.
func (e Experiment) Origin() (origin Origin, err error) {
	origin.FileSum = fmt.Sprintf("%x", sha256.Sum256(e.source.text))
	if e.Expected == "" {
		return origin, nil
	}
	if _, err := os.Stat(e.Expected); err != nil {
		return origin, e.blame(nil, fault.Input("expected names a file that cannot be read: %w", err))
	}
	origin.Expected, err = filepath.Abs(e.Expected)
	return origin, err
}

var (
	notInNames   = regexp.MustCompile(`[^A-Za-z0-9_]+`)
	typeMismatch = regexp.MustCompile(`^cannot (?:decode TOML|store) (?:an? )?([a-z ]+?) (?:into|in) .* of type (\S+)$`)
)

// explain rewrites a decoding error in the file's own terms.
func (s source) explain(err error) error {
	if strict, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		unknown := &strict.Errors[0]
		line, _ := unknown.Position()
		key := unknown.Key()
		return fault.Input("%s:%d: there is no key %q here; the keys are %s", s.path, line, key[len(key)-1], strings.Join(keysUnder(key), ", "))
	}
	decode, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fault.Input("%s: %w", s.path, err)
	}
	line, _ := decode.Position()
	problem := strings.TrimPrefix(decode.Error(), "toml: ")
	if m := typeMismatch.FindStringSubmatch(problem); m != nil {
		problem = fmt.Sprintf("this key takes %s, not a TOML %s", inPlainWords(m[2]), m[1])
	}
	return fault.Input("%s:%d: %s", s.path, line, problem)
}

func inPlainWords(goType string) string {
	switch goType = strings.TrimPrefix(goType, "*"); {
	case strings.HasPrefix(goType, "[]") || strings.HasSuffix(goType, "Spectrum"):
		return "a list in [ ]"
	case goType == "int":
		return "one whole number (lists go under [sweep])"
	case goType == "float64":
		return "one number (lists go under [sweep])"
	case goType == "bool":
		return "true or false"
	}
	return "text in quotes"
}

// keysUnder lists the keys of the table that holds path.
func keysUnder(path []string) []string {
	table := reflect.TypeFor[Experiment]()
	for _, name := range path[:len(path)-1] {
		if inner, ok := map[string]reflect.Type{"setting": reflect.TypeFor[Setting](), "sweep": reflect.TypeFor[Sweep](), "row": reflect.TypeFor[Row]()}[strings.ToLower(name)]; ok {
			table = inner
		}
	}
	var keys []string
	for _, field := range reflect.VisibleFields(table) {
		if key := field.Tag.Get("toml"); key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}

// blame places an error at the line of the key that it starts with, or else at its row.
func (e *Experiment) blame(row *Row, err error) error {
	key := strings.TrimRight(strings.Fields(err.Error())[0], ":,")
	places := []string{"sweep." + key, "setting." + key, key}
	if row != nil {
		table := fmt.Sprintf("row%d", row.index)
		places = []string{table + "." + key, table + ".sweep." + key, places[0], places[1], table}
	}
	lines := e.source.lines()
	for _, place := range places {
		if line, ok := lines[place]; ok {
			return fmt.Errorf("%s:%d: %w", e.source.path, line, err)
		}
	}
	return fmt.Errorf("%s: %w", e.source.path, err)
}

// lines maps each dotted key to its line. The rows are row0, row1, and so on.
func (s source) lines() map[string]int {
	lines := map[string]int{}
	var parser unstable.Parser
	parser.Reset(s.text)
	table, rows := "", 0
	for parser.NextExpression() {
		expression := parser.Expression()
		place, line := "", 0
		for part := expression.Key(); part.Next(); {
			place, line = place+"."+strings.ToLower(string(part.Node().Data)), parser.Shape(part.Node().Raw).Start.Line
		}
		if expression.Kind == unstable.ArrayTable {
			rows++
		}
		if expression.Kind == unstable.KeyValue {
			place = table + place
		} else {
			place = strings.Replace(place, ".row", fmt.Sprintf(".row%d", rows-1), 1)
			table = place
		}
		lines[place[1:]] = line
	}
	return lines
}
