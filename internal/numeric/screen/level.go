package screen

import (
	"math"
	"math/bits"
	"slices"

	"phaselab/internal/numeric/matrix"
)

const (
	// chunkCols is how many columns a tile meets at a time, so that their sums stay in the first-level cache.
	chunkCols = 24 * panelCols
	// A tile lists at most maxListed pairs a row. Past half of that, later tiles reach half as far.
	maxListed = 32
	none      = -1
)

// Moments hold aᵢ·aᵢ, aᵢ·bᵢ and bᵢ·bᵢ for each row.
type Moments struct{ AA, AB, BB []float64 }

// A Level is the problem of the factors' leading columns. Its arc i→j, for i ≠ j, has the value
//
//	RowTerm[i] + ColTerm[j] − uᵢ·vⱼ.
type Level struct {
	Moments
	// RowTerm and ColTerm are for the caller to fill before SetTerms.
	RowTerm, ColTerm []float64
	// Arcs holds the lists that List has made.
	Arcs []Arc

	screen       *Screen
	width, words int // the columns, and the words of a row that hold them

	rows, cols []int32 // the terms, scaled and negated, with their slack
	lowered    []int32 // cols, at the depths given to Lower
	reach      int32   // of the next lists
	resets     int32
	lists      []list
	opened     int // where the latest tile's arcs start
}

// An Arc is an entry of a row's list. Floor starts below the arc's value and Mark at 0; both are the caller's to change.
type Arc struct {
	From, To   int32
	Floor      float64
	Mark, next int32
}

type list struct {
	first int32 // in Arcs, or none
	reach int32 // negative if the list is incomplete
}

// SetTerms takes the terms, and the value up to which arcs are worth listing, which affects only speed.
func (l *Level) SetTerms(reach float64) {
	s, n := l.screen, len(l.AA)
	l.rows, l.cols, l.lists, l.Arcs = matrix.Aligned(l.rows, n), matrix.Aligned(l.cols, s.padded()), matrix.Aligned(l.lists, n), l.Arcs[:0]
	l.reach, l.resets = min(max(-s.negated(reach), 0), maxProduct), 0
	for i := range n {
		l.rows[i], l.cols[i] = s.negated(l.RowTerm[i])+s.rowSlack[i], s.negated(l.ColTerm[i])+s.colSlack[i]
	}
	for j := n; j < len(l.cols); j++ {
		l.cols[j] = math.MinInt32 // with a product of 0, this passes no threshold
	}
}

// List makes the lists of 1 to TileRows rows in every level, unless it has had these rows since Quantise.
// It reports whether this level's lists of them are complete, so that their Reach is not negative.
func (l *Level) List(rows []int) bool {
	if !l.Has(rows[0]) {
		l.screen.list(rows)
	}
	return l.complete(rows)
}

// Has reports whether List has had row i since Quantise.
func (l *Level) Has(i int) bool { return l.screen.listed[i] }

func (l *Level) complete(rows []int) bool { return l.lists[rows[0]].reach != none }

func (s *Screen) list(rows []int) {
	s.gather(rows)
	for _, i := range rows {
		s.listed[i] = true
	}
	for k := range s.Levels {
		s.Levels[k].open(rows)
	}
	for first, wanted := 0, true; first < s.padded() && wanted; first += chunkCols {
		word := 0
		wanted = false
		for k := range s.Levels {
			level := &s.Levels[k]
			level.record(rows, first, word)
			word, wanted = level.words, wanted || level.complete(rows)
		}
	}
	for k := range s.Levels {
		if level := &s.Levels[k]; len(level.Arcs)-level.opened > TileRows*maxListed/2 {
			level.reach /= 2
		}
	}
}

// open starts the lists of a tile.
func (l *Level) open(rows []int) {
	l.opened = len(l.Arcs)
	for _, i := range rows {
		l.lists[i] = list{none, l.reach}
	}
}

// record adds a chunk's arcs to the tile's lists, or marks those incomplete if there are too many.
func (l *Level) record(rows []int, first, word int) {
	s := l.screen
	for r, i := range rows {
		s.thresholds[r] = -(l.rows[i] + l.lists[i].reach) - 1
	}
	found := l.sweep(rows, l.cols, first, word)
	if len(l.Arcs)-l.opened+len(found) > TileRows*maxListed {
		for _, i := range rows {
			l.lists[i].reach = none
		}
		l.reach /= 2
		return
	}
	last := len(l.Arcs)
	l.Arcs = slices.Grow(l.Arcs, len(found))[:last+len(found)]
	for k, at := range found {
		r, j := locate(at, first)
		i, arc := rows[r], &l.Arcs[last+k]
		// Field by field: copying a whole Arc just after making it stalls the processor.
		arc.From, arc.To, arc.Floor, arc.Mark = int32(i), int32(j), l.floor(i, j, s.sums[at]), 0
		arc.next, l.lists[i].first = l.lists[i].first, int32(last+k)
	}
}

// floor returns a number below the value of the arc i→j, given its integer product.
func (l *Level) floor(i, j int, product int32) float64 {
	row, col := l.rows[i], l.cols[j]
	if max(row, col) >= always {
		return math.Inf(-1) // a term was cut
	}
	return -float64(row+col+product) * l.screen.unit
}

// Reach returns a number below the value of every arc from row i that its list lacks,
// or a negative number if the list is incomplete and nothing is known of those.
func (l *Level) Reach(i int) float64 { return float64(l.lists[i].reach) * l.screen.unit }

// First returns the first arc of row i's list, or nil.
func (l *Level) First(i int) *Arc { return l.arc(l.lists[i].first) }

// Next returns the arc after a in its list, or nil.
func (l *Level) Next(a *Arc) *Arc { return l.arc(a.next) }

func (l *Level) arc(at int32) *Arc {
	if at == none {
		return nil
	}
	return &l.Arcs[at]
}

// ResetDepths sets the depth of every column to 0, as must be done before the first Lower or Scan.
// It returns how often it has been called since SetTerms.
func (l *Level) ResetDepths() int32 {
	l.lowered = startFrom(l.lowered, l.cols, len(l.cols))
	l.resets++
	return l.resets
}

// Lower sets the depth of column j. It may be called during a Scan, which may then use either value.
func (l *Level) Lower(j int, depth float64) {
	l.lowered[j] = l.screen.negated(l.ColTerm[j]-depth) + l.screen.colSlack[j]
}

// Scan multiplies 1 to TileRows rows anew, and visits, with its floor, each arc i→j whose value plus the depth
// given for its row may be at most the depth of column j. It stops, and returns false, as soon as visit does.
func (l *Level) Scan(rows []int, depths []float64, visit func(i, j int, floor float64) bool) bool {
	s := l.screen
	s.gather(rows)
	for r, i := range rows {
		s.thresholds[r] = -(s.negated(l.RowTerm[i]+depths[r]) + s.rowSlack[i]) - 1
	}
	for first := 0; first < len(l.cols); first += chunkCols {
		for _, at := range l.sweep(rows, l.lowered, first, 0) {
			if r, j := locate(at, first); !visit(rows[r], j, l.floor(rows[r], j, s.sums[at])) {
				return false
			}
		}
	}
	return true
}

// sweep multiplies the gathered rows by the chunk that starts at column first, given the sums of
// their words before word. It returns the places in the sums of the arcs that pass the screen's thresholds.
func (l *Level) sweep(rows []int, cols []int32, first, word int) []uint16 {
	s := l.screen
	for r := len(rows); r < TileRows; r++ {
		s.thresholds[r] = math.MaxInt32 // hides the tile's unused rows
	}
	cols = cols[first:min(first+chunkCols, len(cols))]
	hits := s.hits[:len(cols)/panelCols*hitWords]
	multiply := s.kernels.sweep
	if s.narrow.inBytes {
		multiply = s.narrow.kernels.sweep
	}
	multiply(s.sums, hits, s.tile[word*TileRows:l.words*TileRows], s.v[first*s.words+word*panelCols:], s.words*panelCols, cols, &s.thresholds, word > 0)
	for r, i := range rows {
		if own := uint(i - first); own < uint(len(cols)) {
			at := (own/panelCols*TileRows+uint(r))*panelCols + own%panelCols
			hits[at/64] &^= 1 << (at % 64)
		}
	}
	s.found = setBits(s.found[:0], hits)
	return s.found
}

// setBits appends the places of the bits that are set in the words of a chunk's panels.
// A branch on each word would often be mispredicted, so the panels and then the words with hits are counted off without one.
func setBits(found []uint16, hits []uint64) []uint16 {
	var panels [chunkCols / panelCols]uint8
	var words [chunkCols / panelCols * hitWords]uint8
	var busyPanels, busyWords uint64
	for k := 0; k+hitWords <= len(hits); k += hitWords {
		panels[busyPanels] = uint8(k)
		panel := (*[hitWords]uint64)(hits[k:])
		busyPanels += nonzero(panel[0] | panel[1] | panel[2] | panel[3])
	}
	for _, first := range panels[:busyPanels] {
		for k, set := range (*[hitWords]uint64)(hits[first:]) {
			words[busyWords] = first + uint8(k)
			busyWords += nonzero(set)
		}
	}
	for _, k := range words[:busyWords] {
		for set := hits[k]; set != 0; set &= set - 1 {
			found = append(found, uint16(k)*64+uint16(bits.TrailingZeros64(set)))
		}
	}
	return found
}

func nonzero(word uint64) uint64 { return (word | -word) >> 63 }

// locate returns the tile's row and the column of a place in the sums of the chunk that starts at first.
func locate(at uint16, first int) (r, j int) {
	return int(at / panelCols % TileRows), first + int(at/(panelCols*TileRows)*panelCols+at%panelCols)
}
