package experiment

import (
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"phaselab/internal/fault"
)

// A source is the file that an experiment came from.
type source struct {
	path string
	text []byte
}

// errorAt returns bad input at the line of a dotted key or, if it has none, of the table around it.
func (s source) errorAt(place, format string, args ...any) error {
	lines, place := s.lines(), strings.ToLower(place)
	for lines[place] == 0 && strings.Contains(place, ".") {
		place = place[:strings.LastIndex(place, ".")]
	}
	if lines[place] == 0 {
		return fault.Input("%s: %s", s.path, fmt.Sprintf(format, args...))
	}
	return fault.Input("%s:%d: %s", s.path, lines[place], fmt.Sprintf(format, args...))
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
			place = strings.Replace(place, ".row", fmt.Sprintf(".row%d", max(rows-1, 0)), 1)
			table = place
		}
		lines[place[1:]] = line
	}
	return lines
}
