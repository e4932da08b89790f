package screen

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"phaselab/internal/numeric/matrix"
)

const (
	// rounding bounds how far a scaled float32 is from its integer.
	rounding = 0.502
	// rowBatch is how many entries of a row are rounded at a time.
	rowBatch = 16
	// coarsest is the most slack, as a share of a typical ‖uᵢ‖‖vⱼ‖, at which bytes are used. It is tuned by timing.
	coarsest = 0.25
)

// narrowFactors are those of Load32. A row of u is rounded only when a tile takes it, since many searches end early.
type narrowFactors struct {
	multiplier *matrix.Multiplier
	kernels    byteKernels

	u       *matrix.Dense32 // nil after Load
	uScale  float64
	inBytes bool
	tops    [4]float32 // of the kernels' measure

	// These are for QuantiseRows.
	ownU, ownV matrix.Dense32
	measures   Moments
}

// Load32 is Load and Quantise for one level, whose factors have their rows in the columns of u and v. The kernels must have
// Mul32, the longest rows must have lengths between 2⁻⁴⁰ and 2⁶⁰, and u must stay as it is. The level's AA, AB and BB
// are those of Dot32. Kernels differ in which pairs they list beyond those that they must.
func (s *Screen) Load32(u, v *matrix.Dense32) *Level {
	m, n := u.Dims()
	if vm, vn := v.Dims(); vm != m || vn != n || n < 1 || n > maxRows || m < 1 || m > maxColumns {
		panic("screen: bad shape")
	}
	s.rows, s.Levels = n, matrix.Aligned(s.Levels, 1)
	l := &s.Levels[0]
	l.screen, l.width = s, m
	l.RowTerm, l.ColTerm = matrix.Aligned(l.RowTerm, n), matrix.Aligned(l.ColTerm, n)
	s.quantise32(u, v, &l.Moments)
	return l
}

// quantise32 makes u and v the factors of the one level, and leaves their products in the measures.
func (s *Screen) quantise32(u, v *matrix.Dense32, measures *Moments) {
	f, l, m := &s.narrow, &s.Levels[0], s.Levels[0].width
	f.u = u
	f.measure(measures, v)
	vScale := f.chooseScales(measures, m)
	s.scale, s.unit = f.uScale*vScale, 1/(f.uScale*vScale)
	l.words, s.words = (m+1)/2, wholeBatches(m)/2
	if f.inBytes {
		l.words, s.words = 1+(m+3)/4, 1+wholeBatches(m)/4
	}
	s.reserve()
	for i := range s.rows {
		f.round(s.v[place(i, s.words*panelCols):], panelCols, v.Col(i), vScale, 0)
		s.rowSlack[i], s.colSlack[i] = int32(slack(m, f.uScale, measures.AA[i])), int32(slack(m, vScale, measures.BB[i]))
	}
}

// HasBytes reports whether the screen's kernels can multiply rows of int8.
func (s *Screen) HasBytes() bool { return s.narrow.kernels.sweep != nil }

// QuantiseRows is Quantise(Mix{A: t, B: 1}, Mix{A: 1}) for one level, by way of float32 and so perhaps of int8.
// The screen must have HasBytes, the rows must be those of the loaded matrices, and the factors must suit Load32.
func (s *Screen) QuantiseRows(rows *Rows, t float64) {
	f, m := &s.narrow, len(s.weights)
	f.ownU.Resize(m, s.rows)
	f.ownV.Resize(m, s.rows)
	for i := range s.rows {
		a, b := rows.Row(i)
		mixRow(f.ownU.Col(i), f.ownV.Col(i), a, b, s.weights, t)
	}
	s.quantise32(&f.ownU, &f.ownV, &f.measures)
}

func mixRow(toU, toV []float32, a, b, weights []float64, t float64) {
	toU, toV, a, b = toU[:len(weights)], toV[:len(weights)], a[:len(weights)], b[:len(weights)]
	for l, weight := range weights {
		x := weight * a[l]
		toU[l], toV[l] = float32(float64(t*x)+b[l]), float32(x)
	}
}

// slack is one row's part of the bound on a product's error, given its square. It uses that ‖x‖₁ ≤ √m‖x‖.
func slack(m int, scale, square float64) float64 {
	return float64(rounding*math.Sqrt(float64(m))*scale*matrix.Length32(square, m)) + float64(m/4+8)
}

// chooseScales decides between bytes and int16, given the rows' measures. It returns the scale of v.
func (f *narrowFactors) chooseScales(l *Moments, m int) (vScale float64) {
	uSquare, vSquare := floats.Max(l.AA), floats.Max(l.BB)
	if f.kernels.sweep != nil {
		f.uScale, vScale = byteScales(m, &f.tops)
		most := slack(m, f.uScale, uSquare) + slack(m, vScale, vSquare)
		typical := f.uScale * vScale * math.Sqrt(floats.Sum(l.AA)*floats.Sum(l.BB)) / float64(len(l.AA))
		if f.inBytes = min(f.uScale, vScale) > 0 && most < coarsest*typical; f.inBytes {
			return vScale
		}
	}
	length := maxLength - math.Sqrt(float64(m))
	f.uScale = length / matrix.Length32(uSquare, m)
	return length / matrix.Length32(vSquare, m)
}

// measure fills the moments, and the tops if there are kernels for bytes.
func (f *narrowFactors) measure(l *Moments, v *matrix.Dense32) {
	_, n := v.Dims()
	l.AA, l.AB, l.BB = matrix.Aligned(l.AA, n), matrix.Aligned(l.AB, n), matrix.Aligned(l.BB, n)
	clear(f.tops[:])
	for i := range l.AA {
		a, b := f.u.Col(i), v.Col(i)
		if f.kernels.measure == nil {
			l.AA[i], l.AB[i], l.BB[i] = f.multiplier.Dot32(a, a), f.multiplier.Dot32(a, b), f.multiplier.Dot32(b, b)
			continue
		}
		aa, ab, bb := f.kernels.measure(padRow(a), padRow(b), &f.tops)
		l.AA[i], l.AB[i], l.BB[i] = float64(aa), float64(ab), float64(bb)
	}
}

func wholeBatches(m int) int { return (m + rowBatch - 1) / rowBatch * rowBatch }

// padRow takes in the zeros that follow a column of a Dense32.
func padRow(row []float32) []float32 { return row[:wholeBatches(len(row))] }

// round writes scale·row in words that lie step apart. Bytes are xored with flip.
func (f *narrowFactors) round(dst []uint32, step int, row []float32, scale float64, flip uint32) {
	row, by := padRow(row), float32(scale)
	if f.inBytes {
		f.kernels.round(dst, step, row, by, flip)
		return
	}
	const toInteger = 0x1.8p23 // Adding this leaves the nearest integer in the low bits.
	for at := 0; len(row) >= 2; row, at = row[2:], at+step {
		dst[at] = math.Float32bits(float32(by*row[0])+toInteger)&0xffff | math.Float32bits(float32(by*row[1])+toInteger)<<16
	}
}

// gather rounds the rows into the tile. The rest of the tile is hidden by its thresholds.
func (f *narrowFactors) gather(tile []uint32, rows []int) {
	for r, i := range rows {
		f.round(tile[r:], TileRows, f.u.Col(i), f.uScale, toUnsigned)
	}
}
