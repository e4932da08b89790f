package compare

import (
	"cmp"
	"math"
	"strconv"

	"phaselab/internal/lazy"
	"phaselab/internal/numeral"
)

// A unit is what a heading says that its numbers are counted in. The zero value says nothing.
type unit struct {
	size float64
	// reversible is set for ×10², by which some mean that a number is to be multiplied, and others that it has been.
	reversible bool
}

var (
	percentSign = lazy.Regexp(`(^|[^\d\s])\s*%`) // as in "error (%)", and not "5% error"
	multiple    = lazy.Regexp(`[(\[]([kKMBG])[)\]]`)
	timesTen    = lazy.Regexp(`(?:×|\bx) ?1(?:0\^(-?\d{1,2})|(0+))\b`)
)

func unitOf(text string) unit {
	if percentSign().MatchString(text) {
		return unit{size: numeral.Multiplier("%")}
	}
	if found := multiple().FindStringSubmatch(text); found != nil {
		return unit{size: numeral.Multiplier(found[1])}
	}
	if found := timesTen().FindStringSubmatch(text); found != nil {
		power, _ := strconv.Atoi(found[1]) // Either it or the count of zeros is 0.
		return unit{size: math.Pow10(power + len(found[2])), reversible: true}
	}
	return unit{}
}

// A use says what becomes of the units in a column, since the rerun may or may not have them too.
type use int

const (
	unconverted use = iota
	converted       // 53% stands for 0.53
	reversed
)

// units are those of a published table.
type units struct {
	rows, columns []unit
	percent       bool  // the caption or the corner speaks of percentages
	uses          []use // for each column
}

func unitsOf(t *table, caption string) units {
	each := func(headings []heading) (all []unit) {
		for _, h := range headings {
			all = append(all, unitOf(h.text))
		}
		return all
	}
	return units{each(t.rows), each(t.columns), percentSign().MatchString(caption + " " + t.corner), make([]use, len(t.columns))}
}

// conversion returns the factor that turns the rerun's number into the unit of a published cell.
func (u units) conversion(e entry, ours *cell, how use) float64 {
	theirs := cmp.Or(u.columns[e.column], u.rows[e.row])
	switch {
	case e.Suffix != "":
		theirs = unit{size: numeral.Multiplier(e.Suffix)}
	case theirs.reversible && how == reversed:
		theirs.size = 1 / theirs.size
	case theirs.size == 0 && u.percent && math.Abs(ours.Value) <= 1: // A caption need not mean every column, so only shares.
		theirs.size = numeral.Multiplier("%")
	}
	return numeral.Multiplier(ours.Suffix) / cmp.Or(theirs.size, 1)
}

// factor returns what the rerun's number is multiplied by.
func (t *trial) factor(e entry, ours *cell) float64 {
	if how := t.units.uses[e.column]; how != unconverted || e.Suffix != "" && ours.Suffix != "" {
		return t.units.conversion(e, ours, how)
	}
	return 1
}

// settleUnits converts a column if that brings more of its cells nearer.
func (t *trial) settleUnits() {
	uses, most := make([]use, len(t.units.uses)), make([]int, len(t.units.uses))
	for _, how := range []use{converted, reversed} {
		votes := make([]int, len(uses))
		for _, e := range t.numbers {
			if ours := t.counterpart(e.position); canCompare(e.cell, ours) {
				votes[e.column] += t.vote(e, ours, t.units.conversion(e, ours, how))
			}
		}
		for j, vote := range votes {
			if vote > most[j] {
				uses[j], most[j] = how, vote
			}
		}
	}
	t.units.uses = uses
}

// vote is 1 for a conversion, -1 against it, or 0. Where the cell itself has a suffix, nearness is enough,
// so that wrong numbers too are shown in the right unit.
func (t *trial) vote(e entry, ours *cell, conversion float64) int {
	hasSuffix := e.Suffix != "" || ours.Suffix != ""
	if conversion == t.factor(e, ours) || !hasSuffix && !t.valueAgrees(e, ours, conversion) && !t.valueAgrees(e, ours, 1) {
		return 0
	}
	gap := func(factor float64) float64 { return math.Abs(math.Log(math.Abs(ours.Value * factor / e.Value))) }
	return cmp.Compare(gap(1), gap(conversion))
}
