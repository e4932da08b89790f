package surrogate

import (
	"phaselab/internal/numeric/linalg"
	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/vector"
)

// A fit holds a draw and its pseudo-inverse.
type fit struct {
	work     *linalg.Workspace
	spectrum []float64
	x        matrix.Dense
	rows     matrix.Dense // Xᵀ, whose columns are the rows xᵢ
	pinv     matrix.Dense // X⁺, with columns uᵢ
	gram     matrix.Dense // the smaller of XXᵀ and XᵀX, and then L⁻¹ for its factor L
	inverse  matrix.Dense // of that Gram matrix
	scratch  []float64    // of length d
}

func (f *fit) set(x matrix.Dense) error {
	f.x = x
	f.rows.Resize(x.Cols, x.Rows)
	f.pinv.Resize(x.Cols, x.Rows)
	if x.Rows == 0 {
		return nil
	}
	f.work.Copy(f.rows, x.T())
	side := x.N()
	if x.Rows >= x.Cols {
		side = x.T()
	}
	f.work.SetProduct(&f.gram, side, matrix.Operand{Dense: x, Op: !side.Op})
	if err := f.work.Cholesky(f.gram); err != nil {
		return err
	}
	f.work.Invert(f.gram)
	f.work.SetProduct(&f.inverse, f.gram.T(), f.gram.N())
	if x.Rows < x.Cols {
		f.work.Mul(f.pinv, f.rows.N(), f.inverse.N())
	} else {
		f.work.Mul(f.pinv, f.inverse.N(), f.rows.N())
	}
	return nil
}

// solve sets dst = X⁺y for the response y(xᵢ).
func (f *fit) solve(dst []float64, y func(row []float64) float64) {
	clear(dst)
	for i := range f.x.Rows {
		vector.AddScaled(dst, y(f.rows.Col(i)), f.pinv.Col(i))
	}
}

// residual returns entry (j, j) of I − X⁺X.
func (f *fit) residual(j int) float64 {
	if f.x.Rows >= f.x.Cols {
		return 0
	}
	entry := 1.0
	for i, v := range f.x.Col(j) {
		entry -= float64(v * f.pinv.At(j, i))
	}
	return entry
}

// quadraticForm returns uᵀΣu.
func (f *fit) quadraticForm(u []float64) float64 {
	var sum float64
	for j, tau := range f.spectrum {
		sum += float64(tau * u[j] * u[j])
	}
	return sum
}

// The plain (XᵀX)⁺ = Σᵢ uᵢuᵢᵀ has infinite variance, because the design may have d − 1, d or d + 1 rows.
// The next two methods replace each term by a bounded one with the same mean given the other rows.

// conditionalTrace estimates tr (XᵀX)⁺ for at most d rows. There ‖uᵢ‖² = 1/δ², where δ is the distance of xᵢ from
// the span of the others. The design weights xᵢ by δ², so the mean of 1/δ² is one over the unweighted mean of δ².
func (f *fit) conditionalTrace() float64 {
	var residualTrace, trace float64 // residualTrace is tr Σ(I − X⁺X)
	for j, tau := range f.spectrum {
		residualTrace += float64(tau * f.residual(j))
	}
	for i := range f.x.Rows {
		u := f.pinv.Col(i)
		trace += 1 / (residualTrace + f.quadraticForm(u)/vector.Dot(u, u))
	}
	return trace
}

// conditionalDiagonal estimates the diagonal of (XᵀX)⁻¹ for at least d rows. With A the Gram matrix of the other
// rows, the design weights a row x by (1 + xᵀA⁻¹x)/(1 + tr ΣA⁻¹), and u = A⁻¹x/(1 + xᵀA⁻¹x). So an unweighted
// fresh row stands in for each row in turn. A⁻¹ = (XᵀX)⁻¹ + uᵢuᵢᵀ/(1 − hᵢ) for the leverage hᵢ, and 1 − hᵢ is multiplied through,
// as it is 0 at exactly d rows.
func (f *fit) conditionalDiagonal(dst, fresh []float64) {
	solved, traceTerm := f.scratch, 1.0 // (XᵀX)⁻¹x, and 1 + tr Σ(XᵀX)⁻¹
	clear(solved)
	for i := range f.x.Rows {
		u := f.pinv.Col(i)
		vector.AddScaled(solved, vector.Dot(u, fresh), u)
		traceTerm += f.quadraticForm(u)
	}
	clear(dst)
	freshTerm := 1 + vector.Dot(fresh, solved)
	for i := range f.x.Rows {
		u := f.pinv.Col(i)
		residual, inner := max(0, 1-vector.Dot(u, f.rows.Col(i))), vector.Dot(u, fresh)
		if f.x.Rows == f.x.Cols {
			residual = 0
		}
		weight := 1 / ((float64(residual*freshTerm) + float64(inner*inner)) * (float64(residual*traceTerm) + f.quadraticForm(u)))
		for j := range dst {
			a := float64(residual*solved[j]) + float64(inner*u[j])
			dst[j] += float64(weight * a * a)
		}
	}
}
