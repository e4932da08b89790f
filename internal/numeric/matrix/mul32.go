package matrix

const (
	// MaxRun is the most terms that Mul32 may sum in float32.
	MaxRun = 208
	// pad32 is a multiple of every kernel's float32 lanes and tile width.
	pad32 = 16
)

// Mul32Error bounds the error of Mul32. Its two conversions and its additions each round by 2⁻²⁴.
// The last unit covers the compounding of those, and float64 sums of up to 2²⁶ terms, here and in Mul.
func Mul32Error(run int) float64 { return float64(run+3) * 0x1p-24 }

// A kernel32 multiplies in float32.
type kernel32 struct {
	rows, cols int // the shape of a full tile
	// multiply sets or adds to a tile of c, writing whole vectors and all of its columns.
	// a is a packed panel, and the columns of b lie MaxRun apart.
	multiply func(a, b *float32, c *float64, rows, depth, cStride int, add bool)
	// narrow rounds alpha·src into dst, column-major with the given stride.
	narrow func(dst []float32, stride int, alpha float64, src view)
}

// HasMul32 reports whether the Multiplier's kernels can do Mul32.
func (m *Multiplier) HasMul32() bool { return m.kernel.single.multiply != nil }

// Mul32 reshapes c and sets it to about a·b, nearly twice as fast as Mul, by summing up to run terms at a time
// in float32. If the factors' entries are below 2⁵⁰ in size, each entry is within Mul32Error(run)·Σₖ|aᵢₖ·bₖⱼ| + 2⁻⁷⁰
// of the true one and of Mul's. No result may rest on more than that bound, as some kernels have no Mul32.
// It panics unless HasMul32, run is 1 to MaxRun, and the shapes agree and are not empty.
func (m *Multiplier) Mul32(c *Dense, left, right Operand, run int) {
	a, b := left.view(), right.view()
	if a.cols != b.rows || min(a.rows, a.cols, b.cols, run) < 1 || run > MaxRun {
		panic("matrix: bad shapes for a float32 product")
	}
	k, stride := &m.kernel.single, roundUp(a.rows, pad32)|pad32 // an odd multiple spreads a row over the cache
	*c = Dense{Rows: a.rows, Cols: b.cols, Stride: stride, Data: Aligned(c.Data, stride*roundUp(b.cols, pad32))}
	m.narrowed = Aligned(m.narrowed, MaxRun*(k.rows+roundUp(b.cols, pad32)))
	panel, block := m.narrowed[:MaxRun*k.rows], m.narrowed[MaxRun*k.rows:]
	// Several short runs are narrowed together, so that a tile of c stays in the cache between them.
	for first, step := 0, MaxRun/run*run; first < a.cols; first += step {
		depth := min(step, a.cols-first)
		k.narrow(block, MaxRun, 1, view{b.from(first, 0), depth, b.cols, b.down, b.across})
		for i := 0; i < a.rows; i += k.rows {
			rows := min(k.rows, a.rows-i)
			k.narrow(panel, k.rows, 1, view{a.from(i, first), rows, depth, a.down, a.across})
			for j := 0; j < b.cols; j += k.cols {
				for l := 0; l < depth; l += run {
					k.multiply(&panel[l*k.rows], &block[l+j*MaxRun], &c.Data[i+j*stride], rows, min(run, depth-l), stride, first+l > 0)
				}
			}
		}
	}
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }
