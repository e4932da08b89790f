package projection

import (
	"math"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/vector"
	"phaselab/pipeline/random"
	"phaselab/stages/descent/theory"
)

// plainVariance averages tr((XᵀX)⁺), as the paper does.
type plainVariance struct {
	sampler
	gram   matrix.Dense
	v, sum float64
}

func newPlainVariance(set isa.Set, tau []float64, n int) *plainVariance {
	return &plainVariance{sampler: newSampler(set, tau, n), gram: matrix.New(n, n), v: theory.New(tau, n).Variance()}
}

func (p *plainVariance) add(key random.Key) error {
	p.draw(key)
	p.gram.Clear()
	p.work.AddGram(p.gram, 1, p.x.N())
	if err := p.work.Cholesky(p.gram); err != nil {
		return err
	}
	p.work.Invert(p.gram)
	p.sum += vector.SquaredNorm(p.gram.Data)
	return nil
}

func (p *plainVariance) takeGap(count float64) []float64 {
	gap := p.sum/count/p.v - 1
	p.sum = 0
	return []float64{gap}
}

// stackedRows is about how many rows, of trials one after another, go into one product.
const stackedRows = 128

// plainBias averages the whole of I − X⁺X, as the paper does. X⁺X is QQᵀ for an orthonormal basis Q
// of the rows, so the sum over several trials is one product of their bases side by side.
type plainBias struct {
	sampler
	bias    []float64 // the diagonal of B
	bases   matrix.Dense
	stacked int          // the columns of bases that are not yet in sum
	sum     matrix.Dense // of X⁺X, in the lower triangle
}

func newPlainBias(set isa.Set, tau []float64, n int) *plainBias {
	d := len(tau)
	return &plainBias{
		sampler: newSampler(set, tau, n), bias: theory.New(tau, n).Bias(),
		bases: matrix.New(d, max(1, stackedRows/n)*n), sum: matrix.New(d, d),
	}
}

func (p *plainBias) add(key random.Key) error {
	if p.stacked == p.bases.Cols {
		p.flush()
	}
	p.draw(key)
	basis := p.bases.Block(0, p.stacked, p.x.Cols, p.x.Rows)
	p.stacked += basis.Cols
	return p.work.RowBasis(basis, p.x)
}

func (p *plainBias) flush() {
	p.work.AddGram(p.sum, 1, p.bases.Block(0, 0, p.bases.Rows, p.stacked).N())
	p.stacked = 0
}

func (p *plainBias) takeGap(count float64) []float64 {
	p.flush()
	d := len(p.bias)
	gap := make([]float64, 0, d*(d+1)/2)
	for j, b := range p.bias {
		gap = append(gap, (1-p.sum.At(j, j)/count)/b-1)
		for i := j + 1; i < d; i++ {
			gap = append(gap, -p.sum.At(i, j)/(count*math.Sqrt(b*p.bias[i])))
		}
	}
	p.sum.Clear()
	return gap
}
