package assign

import "slices"

const (
	cacheEntries = 32 << 20 // 256 MiB: a whole matrix up to n = 5,792
	// A taller tile multiplies faster, and takes more memory and more rows that no one reads.
	tileEntries = 2 << 20
	maxTileRows = 64
)

// A reader serves the rows of a cost matrix. Rows that are read a second time go
// in a cache, in batches because a Product computes those far faster.
type reader struct {
	costs      Costs
	rows, cols int
	tileRows   int
	stored     []float64 // all of a Dense
	scratch    []float64
	reads      int

	kept   [][]float64 // by row; nil if not in the cache
	ring   []block     // the cache; the oldest block is emptied first
	next   int         // the block being filled
	allFit bool        // every row fits
	batch  []int32
}

// A block holds up to one tile's worth of cached rows.
type block struct {
	rows []int32
	data []float64
}

func newReader(costs Costs, cacheLimit int) *reader {
	rows, cols := costs.Dims()
	r := &reader{costs: costs, rows: rows, cols: cols}
	r.tileRows = max(1, min(maxTileRows, rows, tileEntries/max(1, cols)))
	if dense, ok := costs.(Dense); ok {
		r.stored = dense.data
		return r
	}
	tiles, blocks := (rows+r.tileRows-1)/r.tileRows, max(1, cacheLimit/max(1, r.tileRows*cols))
	r.scratch = make([]float64, r.tileRows*cols)
	r.kept, r.ring, r.allFit = make([][]float64, rows), make([]block, min(tiles, blocks)), tiles <= blocks
	return r
}

func (r *reader) height(top int) int { return min(r.tileRows, r.rows-top) }

// tile returns the rows from top, until the next call.
// It keeps nothing, because easy problems never read a row twice.
func (r *reader) tile(top int) []float64 {
	size := r.height(top) * r.cols
	if r.stored != nil {
		return r.stored[top*r.cols:][:size]
	}
	r.costs.Rows(top, r.height(top), r.scratch[:size])
	return r.scratch[:size]
}

// A forecast offers the rows that are likely to be read soon, until offer returns false.
type forecast func(offer func(row int32) bool)

// row returns row i, until the next call. The forecast may be nil.
func (r *reader) row(i int32, soon forecast) []float64 {
	r.reads++
	if r.stored != nil {
		return r.stored[int(i)*r.cols:][:r.cols]
	}
	if r.kept[i] == nil {
		r.load(i, soon)
	}
	return r.kept[i]
}

// load caches row i, along with its tile if there is room for all, or else with the forecast rows.
func (r *reader) load(i int32, soon forecast) {
	s := r.openBlock()
	room := r.tileRows - len(s.rows)
	r.batch = r.batch[:0]
	if r.allFit {
		top := int(i) / r.tileRows * r.tileRows
		for k := range r.height(top) {
			r.batch = append(r.batch, int32(top+k))
		}
	} else {
		r.batch = append(r.batch, i)
	}
	if !r.allFit && soon != nil {
		soon(func(other int32) bool {
			if len(r.batch) < room && r.kept[other] == nil && !slices.Contains(r.batch, other) {
				r.batch = append(r.batch, other)
			}
			return len(r.batch) < room
		})
	}
	dst := s.data[len(s.rows)*r.cols:]
	gather(r.costs, r.batch, dst)
	for k, row := range r.batch {
		r.kept[row] = dst[k*r.cols:][:r.cols]
	}
	s.rows = append(s.rows, r.batch...)
}

// openBlock returns a block with room for the next batch.
func (r *reader) openBlock() *block {
	s := &r.ring[r.next]
	if used := len(s.rows); used > 0 && (r.allFit || 2*used > r.tileRows) {
		r.next = (r.next + 1) % len(r.ring)
		s = &r.ring[r.next]
		for _, row := range s.rows {
			r.kept[row] = nil
		}
		s.rows = s.rows[:0]
	}
	if s.data == nil {
		s.data = make([]float64, r.tileRows*r.cols)
	}
	return s
}

// gather fills dst with the listed rows.
func gather(costs Costs, rows []int32, dst []float64) {
	if p, ok := costs.(*Product); ok {
		p.pick(rows).Rows(0, len(rows), dst)
		return
	}
	_, cols := costs.Dims()
	for len(rows) > 0 {
		run := 1
		for run < len(rows) && rows[run] == rows[run-1]+1 {
			run++
		}
		costs.Rows(int(rows[0]), run, dst[:run*cols])
		rows, dst = rows[run:], dst[run*cols:]
	}
}
