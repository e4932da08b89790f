package projection

import (
	"math"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/linalg"
	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/vector"
	"phaselab/pipeline/random"
)

// A sampler draws X = ZΣ^(1/2), one trial after another.
type sampler struct {
	work   *linalg.Workspace
	normal random.Generator
	roots  []float64 // of Σ's eigenvalues
	x      matrix.Dense
}

func newSampler(set isa.Set, tau []float64, n int) sampler {
	s := sampler{work: linalg.New(set), normal: random.New(set), x: matrix.New(n, len(tau))}
	for _, t := range tau {
		s.roots = append(s.roots, math.Sqrt(t))
	}
	return s
}

func (s *sampler) draw(key random.Key) {
	s.normal.Normal(key, s.x.Data)
	for j, root := range s.roots {
		vector.Scale(s.x.Col(j), root)
	}
}
