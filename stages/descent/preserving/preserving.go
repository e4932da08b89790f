// Package preserving measures the mean determinants of small random matrices: some that the
// double-descent paper proves determinant preserving, and near misses that are not.
package preserving

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"phaselab/pipeline/estimate"
	"phaselab/pipeline/random"
)

// A Law names a random matrix. With the fixed M and N, G of independent N(0, 1) entries and s ~ N(0, 1),
// they are built from A = M + G, from B = N + s·uvᵀ, and from row pairs a ~ N(0, I) and b = Ma + N(0, I).
type Law string

// The laws.
const (
	Entries          Law = "entries"           // A
	RankOne          Law = "rank-one"          // B
	RankTwo          Law = "rank-two"          // N + s·diag(1, 1, 0)
	Sum              Law = "sum"               // A + B
	DependentSum     Law = "dependent-sum"     // A + Aᵀ
	Product          Law = "product"           // ABᵀ
	DependentProduct Law = "dependent-product" // AAᵀ
	PoissonGram      Law = "poisson-gram"      // Σ abᵀ over Poisson(GramRows) pairs
	FixedGram        Law = "fixed-gram"        // the same over GramRows pairs
	PoissonKernel    Law = "poisson-kernel"    // the matrix of aᵢᵀbⱼ for Poisson(KernelRows) pairs
	FixedKernel      Law = "fixed-kernel"      // the same for KernelRows pairs
)

// The mean numbers of row pairs.
const (
	GramRows   = 4
	KernelRows = 2
)

var (
	m       = square{{2, 1, 0}, {0, 1, 1}, {1, 0, 1}}
	n       = square{{1, 0, 1}, {1, 2, 0}, {0, 1, 2}}
	rankOne = outer(vector{1, 1, 1}, vector{1, -1, 1})
	rankTwo = square{{1, 0, 0}, {0, 1, 0}}
)

// Formula returns the mean determinant that the paper's lemmas give, or would if their conditions were met:
// the determinant of the mean, or for a kernel, Lemma 6's e^(−γ) det(I + γ E[baᵀ]).
func (l Law) Formula() float64 {
	switch l {
	case Entries:
		return m.det()
	case RankOne, RankTwo:
		return n.det()
	case Sum:
		return m.plus(1, n).det()
	case DependentSum:
		return m.plus(1, m.transposed()).det()
	case Product:
		return m.timesTransposed(n).det()
	case DependentProduct:
		return m.timesTransposed(m).plus(Size, identity).det()
	case PoissonGram, FixedGram:
		return square{}.plus(GramRows, m).det()
	case PoissonKernel, FixedKernel:
		return math.Exp(-KernelRows) * identity.plus(KernelRows, m).det()
	}
	return math.NaN()
}

// FixedRowsFactor is Lemma 8's k(k−1)…(k−d+1)/kᵈ, by which FixedGram falls short of its Formula.
func FixedRowsFactor() float64 {
	factor := 1.0
	for i := range Size {
		factor *= float64(GramRows-i) / GramRows
	}
	return factor
}

func drawA(s *random.Stream) square { return m.noisy(s) }
func drawB(s *random.Stream) square { return n.plus(s.Normal(), rankOne) }

var determinants = map[Law]func(*random.Stream) float64{
	Entries:          func(s *random.Stream) float64 { return drawA(s).det() },
	RankOne:          func(s *random.Stream) float64 { return drawB(s).det() },
	RankTwo:          func(s *random.Stream) float64 { return n.plus(s.Normal(), rankTwo).det() },
	Sum:              func(s *random.Stream) float64 { return drawA(s).plus(1, drawB(s)).det() },
	DependentSum:     func(s *random.Stream) float64 { a := drawA(s); return a.plus(1, a.transposed()).det() },
	Product:          func(s *random.Stream) float64 { return drawA(s).timesTransposed(drawB(s)).det() },
	DependentProduct: func(s *random.Stream) float64 { a := drawA(s); return a.timesTransposed(a).det() },
	PoissonGram:      func(s *random.Stream) float64 { return gramDet(s, s.Poisson(GramRows)) },
	FixedGram:        func(s *random.Stream) float64 { return gramDet(s, GramRows) },
	PoissonKernel:    func(s *random.Stream) float64 { return kernelDet(s, s.Poisson(KernelRows)) },
	FixedKernel:      func(s *random.Stream) float64 { return kernelDet(s, KernelRows) },
}

// Laws lists every law.
func Laws() []Law { return slices.Sorted(maps.Keys(determinants)) }

func pair(s *random.Stream) (a, b vector) {
	s.Fill(a[:])
	for i, row := range m {
		b[i] = row.dot(a) + s.Normal()
	}
	return a, b
}

func gramDet(s *random.Stream, rows int) float64 {
	var sum square
	for range rows {
		sum = sum.plus(1, outer(pair(s)))
	}
	return sum.det()
}

func kernelDet(s *random.Stream, rows int) float64 {
	if rows > Size {
		return 0 // The kernel's rank is at most Size.
	}
	var a, b square
	for i := range rows {
		a[i], b[i] = pair(s)
	}
	kernel := a.timesTransposed(b)
	for i := rows; i < Size; i++ {
		kernel[i][i] = 1 // Padding leaves the determinant as it is.
	}
	return kernel.det()
}

// MeanDeterminant is a stage that averages the determinant over draws from a law.
type MeanDeterminant struct {
	Seed   uint64
	Law    Law
	Trials int
}

// Seconds estimates the cost.
func (d MeanDeterminant) Seconds() float64 { return 2e-7 * float64(d.Trials) }

// Units counts the trials.
func (d MeanDeterminant) Units() int { return d.Trials }

// Run draws the trials.
func (d MeanDeterminant) Run(ctx context.Context) (estimate.Estimate, error) {
	determinant := determinants[d.Law]
	if determinant == nil {
		return estimate.Estimate{}, fmt.Errorf("there is no law %q", d.Law)
	}
	stream, values := random.NewKey(d.Seed).Named("determinants").Named(string(d.Law)).Stream(), make([]float64, d.Trials)
	for t := range values {
		values[t] = determinant(stream)
	}
	return estimate.Mean(values), ctx.Err()
}
