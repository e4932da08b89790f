package compare

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"phaselab/internal/fault"
	"phaselab/internal/grid"
	"phaselab/internal/tablefile"
)

// A Source says which table of which file was read.
type Source struct {
	grid.Place
	Number  int      `json:"table"`  // among the tables of the file, from 1
	Of      int      `json:"tables"` // how many that has
	Labels  []string `json:"labels,omitempty"`
	Caption string   `json:"caption,omitempty"`
}

func (s Source) String() string {
	text := s.File
	if s.Of > 1 {
		text = fmt.Sprintf("table %d of %d, at %s", s.Number, s.Of, s.Place)
	}
	return text + s.title()
}

func (s Source) title() (text string) {
	if len(s.Labels) > 0 {
		text = " (" + clipped(strings.Join(s.Labels, ", ")) + ")"
	}
	if s.Caption != "" {
		text += ": " + clipped(s.Caption)
	}
	return text
}

// A candidate is a table of a file. Its cells are read only if it may be the one that is wanted.
type candidate struct {
	Source
	rows     []grid.Row // nil for a listing
	broken   bool
	readings func() ([]reading, error)
}

// A side says which of the two files a table is from.
type side struct {
	isPublished bool
	spread      Spread // what the user says that its spreads are
}

// explains reports whether the spreads in a folded table are all of the kind that the user named.
// If not, a column such as "SD" may be a result of its own, which must not go unchecked.
func (s Spread) explains(folded *table) bool {
	return s.Known && folded != nil && (s.Repeats > 0 || !slices.ContainsFunc(folded.entries, func(e entry) bool { return e.std.Given() }))
}

// candidates returns the tables of a file that have a caption or a digit.
func candidates(file tablefile.File, from side) (all []candidate, err error) {
	for _, g := range file.Tables {
		c := candidate{Source: Source{Place: g.Place, Labels: g.Labels, Caption: g.Caption}, rows: g.Rows, broken: g.Err != nil}
		switch {
		case isListing(g):
			listed, err := listedCandidates(g, c.Source, from)
			if err != nil {
				return nil, err
			}
			all = append(all, listed...)
			if listed != nil {
				continue
			}
		case g.Caption == "" && g.Err == nil && !hasCell(g.Rows, func(text string) bool { return strings.ContainsAny(text, `0123456789∞\`) }):
			continue
		}
		c.readings = sync.OnceValues(func() ([]reading, error) { return readingsOf(g, from) })
		all = append(all, c)
	}
	if all == nil {
		return nil, fault.Input("%s", strings.Join(append([]string{file.Name + " has no table of numbers."}, file.Notes...), " "))
	}
	for i := range all {
		all[i].Number, all[i].Of = i+1, len(all)
	}
	return all, nil
}

func hasCell(rows []grid.Row, is func(text string) bool) bool {
	return slices.ContainsFunc(rows, func(row grid.Row) bool {
		return slices.ContainsFunc(row.Cells, func(c grid.Cell) bool { return is(c.Text) })
	})
}

func readingsOf(g grid.Grid, from side) ([]reading, error) {
	p, err := newPage(g)
	if err != nil {
		return nil, err
	}
	readings := p.readings()
	if long := p.unfolded(); long != nil {
		readings = append(readings, long.readings()...)
	}
	var all []reading
	for _, plain := range readings {
		if !from.isPublished {
			all = append(all, sync.OnceValue(func() *table { return plain().withSpreads() }), plain)
			continue
		}
		folded := sync.OnceValue(func() *table { return plain().withAllSpreads() })
		all = append(all, func() *table {
			if from.spread.explains(folded()) {
				return nil // Sampling errors are not compared as numbers.
			}
			return plain()
		}, folded)
	}
	return all, nil
}

// listedCandidates returns the tables of a grid that lists one cell on each line, and nil for any other.
func listedCandidates(g grid.Grid, source Source, from side) (all []candidate, err error) {
	p, err := newPage(g)
	if err != nil {
		return nil, err
	}
	l, isListed := p.listing()
	if !isListed {
		return nil, nil
	}
	if c, found := l.stray(); found && from.isPublished {
		return nil, fault.Input("%s: %s is in none of the columns %s, so it would go unchecked", c.Place, c.Text, strings.Join(listedColumns, ", "))
	}
	if len(l.lines) == 0 {
		return nil, fault.Input("%s has no numbers under its header", g.File)
	}
	names, parts := l.split()
	for i, part := range parts {
		t, err := part.table()
		if err != nil {
			return nil, err
		}
		c := candidate{Source: source, readings: func() ([]reading, error) { return []reading{func() *table { return t }}, nil }}
		if names[i] != "" {
			c.Labels, c.Line = []string{names[i]}, own(part.lines[0])[0].Line
		}
		all = append(all, c)
	}
	return all, nil
}
