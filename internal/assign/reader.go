package assign

const (
	cacheEntries = 32 << 20 // 256 MiB: a whole matrix up to n = 5,792
	tileEntries  = 2 << 20
	maxTileRows  = 64
)

// A reader serves the rows of a cost matrix. If the matrix fits in the cache, a
// reread keeps the row's whole tile; otherwise rows are computed one by one.
type reader struct {
	costs      Costs
	rows, cols int
	tileRows   int
	kept       [][]float64 // by tile; nil if the matrix does not fit
	scratch    []float64
	held       int32 // the single row in scratch, or none
	reads      int
}

func newReader(costs Costs, cacheLimit int) *reader {
	rows, cols := costs.Dims()
	r := &reader{costs: costs, rows: rows, cols: cols, held: none}
	r.tileRows = max(1, min(maxTileRows, rows, tileEntries/max(1, cols)))
	dense, stored := costs.(Dense)
	if stored || int64(rows)*int64(cols) <= int64(cacheLimit) {
		r.kept = make([][]float64, (rows+r.tileRows-1)/r.tileRows)
	}
	if !stored {
		r.scratch = make([]float64, r.tileRows*cols)
		return r
	}
	for t := range r.kept {
		top := t * r.tileRows
		r.kept[t] = dense.data[top*cols:][:r.height(top)*cols]
	}
	return r
}

func (r *reader) height(top int) int { return min(r.tileRows, r.rows-top) }

// tile returns the rows from top, a multiple of tileRows, until the next read.
// It keeps nothing, because easy problems never read a row twice.
func (r *reader) tile(top int) []float64 {
	if t := top / r.tileRows; r.kept != nil && r.kept[t] != nil {
		return r.kept[t]
	}
	r.held = none
	return r.fill(top, r.height(top), r.scratch)
}

// row returns row i, until the next read.
func (r *reader) row(i int32) []float64 {
	r.reads++
	if r.kept == nil {
		if r.held != i {
			r.held = i
			r.fill(int(i), 1, r.scratch)
		}
		return r.scratch[:r.cols]
	}
	t := int(i) / r.tileRows
	top := t * r.tileRows
	if r.kept[t] == nil {
		r.kept[t] = r.fill(top, r.height(top), make([]float64, r.height(top)*r.cols))
	}
	return r.kept[t][(int(i)-top)*r.cols:][:r.cols]
}

func (r *reader) fill(first, count int, dst []float64) []float64 {
	dst = dst[:count*r.cols]
	r.costs.Rows(first, count, dst)
	return dst
}
