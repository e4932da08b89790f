package matrix

// Rounding32 bounds the relative error of rounding to float32, with a hundredth more for the compounding of such errors.
const Rounding32 = 1.01 * 0x1p-24

// Mul32 takes so many columns of the right factor at a time, to keep them and their products in the second-level cache.
const blockCols32 = 6 * pad32

// A kernel32 works in float32.
type kernel32 struct {
	lanes, vectors int // a full tile is so many vectors high
	// multiply sets c to a·b, or adds that to it, for a strip of tiles. It writes whole vectors and whole tiles.
	// The columns of a and c lie stride apart.
	multiply func(a, b, c *float32, rows, depth, cols, stride, bDown, bAcross int, add bool)
	// dot takes a positive multiple of pad32 entries.
	dot func(a, b []float32) float32
	// narrow rounds alpha·src into dst, column-major with the given stride.
	narrow func(dst []float32, stride int, alpha float64, src view)
}

// height returns the rows of the next tile, of so many that are left. It avoids a last tile of one vector, whose few sums would wait on each other.
func (k *kernel32) height(left int) int {
	if left > k.vectors*k.lanes && left <= (k.vectors+1)*k.lanes {
		return (k.vectors - 1) * k.lanes
	}
	return min(left, k.vectors*k.lanes)
}

// HasMul32 reports whether the Multiplier's kernels can work in float32.
func (m *Multiplier) HasMul32() bool { return m.kernel.single.multiply != nil }

// Mul32Error bounds the relative error with which Mul32 adds term k of a sum of depth terms. The term
// is rounded once as a product, then with each later term of its run, and then with each later run.
func Mul32Error(k, depth, run int) float64 {
	return float64(1+min(run-k%run, depth-k)+(depth-1)/run-k/run+1) * Rounding32
}

// Mul32 reshapes c and sets it to about a·b, or a·bᵀ, twice as fast as Mul. It sums run terms at a time, and then those sums.
// But for overflow and underflow, each entry is within Σₖ Mul32Error(k, depth, run)·|aᵢₖ·bₖⱼ| of the true one.
// No result may rest on more than that bound, as kernels differ and some have no Mul32.
// It panics unless HasMul32, run is positive, and the shapes agree and are not empty.
func (m *Multiplier) Mul32(c, a, b *Dense32, op Op, run int) {
	depth, cols, down, across := b.rows, b.cols, 1, b.stride
	if op == Transposed {
		depth, cols, down, across = cols, depth, across, down
	}
	if a.cols != depth || min(a.rows, depth, cols, run) < 1 {
		panic("matrix: bad shapes for a float32 product")
	}
	c.Resize(a.rows, cols)
	k := &m.kernel.single
	for j := 0; j < cols; j += blockCols32 {
		for l := 0; l < depth; l += run {
			for i, rows := 0, 0; i < a.rows; i += rows {
				rows = k.height(a.rows - i)
				k.multiply(&a.data[i+l*a.stride], &b.data[l*down+j*across], &c.data[i+j*c.stride],
					rows, min(run, depth-l), min(blockCols32, cols-j), a.stride, down, across, l > 0)
			}
		}
	}
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }
