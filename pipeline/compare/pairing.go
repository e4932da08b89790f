package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A pairing says which cell of the rerun stands for each published one.
type pairing struct {
	published, rerun *table
	rows, columns    *matching
	transposed       bool // the rerun's file has rows for the published columns; rerun has been turned to suit
}

func (p *pairing) fit() float64 { return p.rows.fit() * p.columns.fit() }

func (p *pairing) isComplete() bool { return p.rows.isComplete() && p.columns.isComplete() }

// pair returns the best pairing of any two readings, or nil if no cell has a counterpart. Of equals, the earlier is taken.
func pair(published, rerun []reading) (best *pairing) {
	for _, theirs := range published {
		for _, ours := range rerun {
			for _, p := range pairings(theirs(), ours()) {
				if p.fit() > 0 && (best == nil || p.isBetterThan(best)) {
					best = p
				}
			}
			if best != nil && best.fit() == 1 {
				return best.oriented()
			}
		}
	}
	return best.oriented()
}

func (p *pairing) isBetterThan(other *pairing) bool {
	const noise = 1e-9
	gain := p.fit() - other.fit()
	return gain > noise || gain > -noise && len(p.published.entries) > len(other.published.entries)
}

func pairings(published, rerun *table) (all []*pairing) {
	if rerun == nil || published == nil || published.hides || min(len(published.entries), len(rerun.entries)) == 0 || !sharesKeys(published.stub, rerun.stub) {
		return nil
	}
	if columns := match(published.columns, rerun.columns); columns.fit() > 0 {
		all = append(all, &pairing{published, rerun, matchRows(published, rerun), columns, false})
	}
	if columns := match(published.columns, rerun.rows); columns.fit() > 0 {
		// Shapes alone do not show that a table is transposed.
		if rows := match(published.rows, rerun.columns); rows.count(byLikeness)+columns.count(byLikeness) > 0 {
			all = append(all, &pairing{published, rerun, rows, columns, true})
		}
	}
	return all
}

// sharesKeys reports whether each column of numbers that is taken to name the published rows is needed for that,
// and does so in the rerun too. Otherwise a column with no counterpart could hide among the names.
func sharesKeys(published, rerun stub) bool {
	return !slices.ContainsFunc(published.keys, func(key heading) bool {
		isLike := func(h heading) bool { return likeness(key, h) > 0 }
		isShared := slices.ContainsFunc(rerun.names, isLike) && (published.needsKeys || rerun.needsKeys)
		return len(rerun.names) > 0 && !isShared
	})
}

// matchRows allows for the same columns of names in another order, as in n, m and m, n.
func matchRows(published, rerun *table) *matching {
	sameName := func(a, b heading) bool { return a.spelling() == b.spelling() }
	if !published.stub.isNamed || !rerun.stub.isNamed || !slices.EqualFunc(published.stub.names, rerun.stub.names, sameName) {
		return match(published.rows, rerun.rows)
	}
	sorted := func(rows []heading) []heading {
		rows = slices.Clone(rows)
		for i := range rows {
			rows[i] = *cmp.Or(rows[i].sorted, &rows[i])
		}
		return rows
	}
	m := match(sorted(published.rows), sorted(rerun.rows))
	m.published, m.rerun = published.rows, rerun.rows
	return m
}

func (p *pairing) oriented() *pairing {
	if p != nil && p.transposed {
		p.rerun = p.rerun.transposed()
	}
	return p
}

// counterpart returns the rerun's cell for a published position, or nil.
func (p *pairing) counterpart(at position) *cell {
	return p.rerun.at(position{p.rows.partner[at.row], p.columns.partner[at.column]})
}

// notes says how the tables were paired, wherever that was not simply by name.
func (p *pairing) notes() (notes []string) {
	if p.transposed {
		notes = append(notes, "The rerun has rows where the published table has columns.")
	}
	return slices.Concat(notes, p.rows.notes("Rows"), p.columns.notes("Columns"))
}

func (m *matching) notes(what string) (notes []string) {
	for _, b := range []basis{byLikeness, byPosition} {
		var pairs []string
		named := false
		for i, j := range m.partner {
			if m.basis[i] == b {
				pairs = append(pairs, name(m.published, i)+" with "+name(m.rerun, j))
				named = named || m.published[i].text != "" || m.rerun[j].text != ""
			}
		}
		switch {
		case pairs == nil:
		case !named:
			notes = append(notes, what+" paired by position, since they have no headings.")
		case b == byLikeness:
			notes = append(notes, fmt.Sprintf("%s paired by similar headings: %s.", what, firstFew(pairs, "; ")))
		default:
			notes = append(notes, fmt.Sprintf("%s paired by position, since headings do not settle it: %s.", what, firstFew(pairs, "; ")))
		}
	}
	return notes
}

// few is how many items of a list a sentence names.
const few = 12

func firstFew(items []string, separator string) string {
	if len(items) > few {
		return fmt.Sprintf("%s%sand %d more", strings.Join(items[:few], separator), separator, len(items)-few)
	}
	return strings.Join(items, separator)
}
