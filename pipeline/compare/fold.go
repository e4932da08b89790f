package compare

import (
	"slices"
	"strings"

	"phaselab/internal/numeral"
)

// A statistic is what a column such as "acc_std" holds of the quantity that it names.
type statistic int

const (
	mean statistic = iota
	deviation
	standardError
	lowEnd
	highEnd
)

// statistics has the longer names first.
var statistics = []struct {
	statistic
	names []string
}{
	{standardError, []string{"standard error", "std error", "std err", "s e", "se", "sem", "stderr"}},
	{deviation, []string{"standard deviation", "std dev", "s d", "std", "sd", "stdev", "stddev"}},
	{lowEnd, []string{"ci low", "ci lower", "conf low", "low", "lower", "lo"}},
	{highEnd, []string{"ci high", "ci upper", "conf high", "high", "upper", "hi"}},
	{mean, []string{"mean", "avg", "average"}},
}

// quantity splits "acc_std" or "mean acc" into its words for the quantity, and its statistic.
func (h heading) quantity() (string, statistic) {
	text := " " + strings.Join(h.words, " ") + " "
	for _, s := range statistics {
		for _, name := range s.names {
			if rest, found := strings.CutSuffix(text, " "+name+" "); found {
				return strings.TrimSpace(rest), s.statistic
			}
			if rest, found := strings.CutPrefix(text, " "+name+" "); found {
				return strings.TrimSpace(rest), s.statistic
			}
		}
	}
	return strings.TrimSpace(text), mean
}

// folded makes one column of "acc_mean" and "acc_std". A bare "std" goes with the column to its left.
// It returns nil if there are no such columns. Whole reports whether each of their cells became the only spread of a number.
func (t *table) folded() (f *table, whole bool) {
	means := map[string]int{}
	quantities, kinds := make([]string, len(t.columns)), make([]statistic, len(t.columns))
	for j, h := range t.columns {
		quantities[j], kinds[j] = h.quantity()
		if kinds[j] == mean {
			means[quantities[j]] = j
		}
	}
	f = &table{corner: t.corner, hides: t.hides, ignored: t.ignored, stub: t.stub, rows: t.rows, columns: slices.Clone(t.columns)}
	into, kept := make([]int, len(t.columns)), make([]bool, len(t.columns))
	for j := range t.columns {
		target, found := means[quantities[j]]
		switch {
		case kinds[j] != mean && quantities[j] == "" && j > 0:
			into[j] = into[j-1]
		case kinds[j] != mean && found:
			into[j], f.columns[target].words = target, strings.Fields(quantities[j])
		default:
			into[j], kept[j] = j, true
		}
	}
	if !slices.Contains(kept, false) {
		return nil, false
	}
	for _, e := range t.entries {
		if kept[e.column] {
			f.entries = append(f.entries, entry{e.position, new(*e.cell)})
		}
	}
	whole = true
	for _, e := range t.entries {
		c := f.at(position{e.row, into[e.column]})
		switch kind := kinds[e.column]; {
		case kept[e.column]:
		case c == nil || e.Kind != numeral.Readable:
			whole = false
		default:
			whole = whole && kind <= standardError && c.canTake(e.cell)
			*[...]*numeral.Figure{deviation: &c.std, standardError: &c.se, lowEnd: &c.Low, highEnd: &c.High}[kind] = e.Figure
			if c.Kind == numeral.Readable {
				c.Text += " ± " + e.Text
			}
		}
	}
	f.keep(slices.Repeat([]bool{true}, len(f.rows)), kept)
	return f, whole
}

// canTake reports whether both cells are bare numbers in one unit.
func (c *cell) canTake(spread *cell) bool {
	isBare := func(c *cell) bool { return c.lacksError() && c.Bound == 0 && !c.std.Given() && !c.se.Given() }
	return isBare(c) && isBare(spread) && c.Suffix == spread.Suffix
}

// withAllSpreads returns a published table with its columns of spreads folded in. It is nil if there are none, or a number would be lost.
func (t *table) withAllSpreads() *table {
	if f, whole := t.folded(); whole {
		return f
	}
	return nil
}

// withSpreads returns a rerun's table with its columns, or else its rows, of spreads folded in. It is nil if there are none.
func (t *table) withSpreads() *table {
	if f, _ := t.folded(); f != nil {
		return f
	}
	if f, _ := t.transposed().folded(); f != nil {
		return f.transposed()
	}
	return nil
}
