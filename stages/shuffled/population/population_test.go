package population

import (
	"math"
	"math/rand/v2"
	"testing"

	"phaselab/pipeline/estimate"
)

// lemma1 is log E exp(−θΞ) as (12) prints it.
func lemma1(s Setting, theta float64) float64 {
	return -float64(s.M) / 2 * math.Log(1+2*theta-theta*theta*(1+2/s.SNR))
}

func TestLatticeLawMeetsLemma1(t *testing.T) {
	for _, s := range []Setting{{M: 20, SNR: 100}, {M: 21, SNR: 0.01}, {M: 100, SNR: 0.3}, {M: 200, SNR: 100}, {M: 200, SNR: 0.01}} {
		xi := s.xi().law(s.spacing())
		for _, perSD := range []float64{-1, 0.5, 1} {
			var sum float64
			for i, p := range xi.mass {
				sum += p * math.Exp(-perSD/16*float64(xi.first+i))
			}
			if want := lemma1(s, perSD/16/s.spacing()); !(math.Abs(math.Log(sum)-want) < 1e-4) {
				t.Errorf("%+v: the cumulant function is %g, want %g", s, math.Log(sum), want)
			}
		}
	}
}

func TestLimitVanishesAtTheClosedFormThreshold(t *testing.T) {
	// The least of Lemma 1 over θ is (1 + snr/(snr + 2))^(−m/2).
	ratio := math.Pow(499, 2.0/100) - 1
	if drift := (Setting{N: 500, M: 100, SNR: 2 * ratio / (1 - ratio)}).WalkLimit().Drift; math.Abs(drift) > 1e-9 {
		t.Errorf("the drift is %g", drift)
	}
}

// literal runs population dynamics member by member, with costs from m-vectors.
type literal struct {
	Dynamics
	*rand.Rand
}

func (l literal) costs() (truth, rival float64) {
	for range l.M {
		x := l.NormFloat64()
		observed := x + l.NormFloat64()/math.Sqrt(l.SNR)
		truth, rival = truth-observed*x, rival-observed*l.NormFloat64()
	}
	return truth, rival
}

// generation makes each member the least of some draws of f, at a random parent.
func (l literal) generation(parents []float64, draws int, f func(parent, truth, rival float64) float64) []float64 {
	members := make([]float64, l.Size)
	for i := range members {
		members[i] = math.Inf(1)
		for range draws {
			truth, rival := l.costs()
			members[i] = min(members[i], f(parents[l.IntN(l.Size)], truth, rival))
		}
	}
	return members
}

func (l literal) check(t *testing.T, got estimate.Estimate, next func(h []float64) []float64) {
	t.Helper()
	h, gains := make([]float64, l.Size), make([]float64, 1+batches)
	for i := range gains {
		before := estimate.Mean(h).Value
		for range l.Batch {
			h = next(h)
		}
		gains[i] = (estimate.Mean(h).Value - before) / float64(l.Batch)
	}
	if want := estimate.Mean(gains[1:]); !(math.Abs(got.Value-want.Value) < 4*math.Hypot(got.SE, want.SE)) {
		t.Errorf("the drift is %+v, and member by member %+v", got, want)
	}
}

func TestDriftsAreThoseOfLiteralPopulations(t *testing.T) {
	l := literal{Dynamics{Seed: 1, Setting: Setting{N: 5, M: 20, SNR: 1}, Size: 20, Batch: 200}, rand.New(rand.NewPCG(1, 1))}
	drift, err := Walk{l.Dynamics}.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	l.check(t, drift, func(h []float64) []float64 {
		return l.generation(h, l.N-1, func(h, truth, rival float64) float64 { return h + rival - truth })
	})
	outcome, err := Recursion{l.Dynamics}.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	l.check(t, outcome.Drift, func(h []float64) []float64 {
		hat := l.generation(h, 1, func(parent, truth, _ float64) float64 { return min(truth-parent, h[l.IntN(l.Size)]) })
		return l.generation(hat, l.N-1, func(hat, _, rival float64) float64 { return rival - hat })
	})
}

func TestMissesAreThoseOfALiteralPopulation(t *testing.T) {
	l := literal{Dynamics{Seed: 1, Setting: Setting{N: 5, M: 20, SNR: 0.05}, Size: 10_000, Batch: 1}, rand.New(rand.NewPCG(2, 2))}
	h := make([]float64, l.Size)
	for range 1 + batches {
		hat := l.generation(h, 1, func(parent, truth, _ float64) float64 { return min(truth-parent, h[l.IntN(l.Size)]) })
		h = l.generation(hat, l.N-1, func(hat, _, rival float64) float64 { return rival - hat })
	}
	want := estimate.Rate{Trials: l.Size}
	for _, member := range h {
		if truth, _ := l.costs(); member+h[l.IntN(l.Size)] <= truth {
			want.Hits++
		}
	}
	// Both populations add noise to that of the count.
	if got, err := (Recursion{l.Dynamics}).Run(t.Context()); err != nil || math.Abs(got.Miss-want.Share()) > 6*want.SE() {
		t.Errorf("got %g, %v; want %g", got.Miss, err, want.Share())
	}
}

func TestRefusesWhatTheLatticeCannotHold(t *testing.T) {
	for _, s := range []Setting{{1, 20, 1}, {5, 2, 1}, {5, 20, 0}, {5, 20, math.NaN()}} {
		if _, err := (Walk{Dynamics{Setting: s, Size: 1, Batch: 1}}).Run(t.Context()); err == nil {
			t.Errorf("%+v was accepted", s)
		}
	}
}
