package discrepancy

import (
	"math"
	"slices"
	"testing"

	"phaselab/stages/descent/covariance"
	"phaselab/stages/descent/projection"
	"phaselab/stages/descent/theory"
)

const (
	bias     = projection.Bias
	variance = projection.Variance
)

// fixed is a plan of one round.
func fixed(q projection.Quantity, name covariance.Name, d, n, trials int) Plan {
	setting := projection.Setting{Quantity: q, Spectrum: covariance.Spectrum{Name: name, D: d}, N: n}
	return Plan{Seed: 1, Setting: setting, Batches: 32, First: trials, Cap: trials}
}

func run(t *testing.T, p Plan) Result {
	t.Helper()
	var asked []projection.Shard
	var means [][][]float64
	for done := 0; ; {
		more, r, err := p.Next(asked, means)
		if err != nil {
			t.Fatal(err)
		}
		if len(more) == 0 {
			return r
		}
		for _, shard := range more {
			mean, err := shard.Run(t.Context())
			if err != nil || shard.First != done {
				t.Fatalf("shard from %d after %d trials: %v", shard.First, done, err)
			}
			asked, means, done = append(asked, shard), append(means, mean), done+shard.Units()
		}
	}
}

// The values are from an independent NumPy implementation.
func TestReferenceValues(t *testing.T) {
	for _, c := range []struct {
		name           covariance.Name
		d, n           int
		bias, variance [2]float64 // with the standard error
	}{
		{covariance.Exp, 20, 8, [2]float64{0.22591, 0.00161}, [2]float64{0.25185, 0.00166}},
		{covariance.Linear, 20, 12, [2]float64{0.03520, 0.00066}, [2]float64{0.18471, 0.00136}},
		{covariance.Poly, 20, 12, [2]float64{0.07903, 0.00100}, [2]float64{0.23541, 0.00169}},
		{covariance.Poly2, 20, 8, [2]float64{0.27437, 0.00132}, [2]float64{0.15989, 0.00071}},
		{covariance.Linear, 100, 40, [2]float64{0.00483, 0.00014}, [2]float64{0.02120, 0.00006}},
		{covariance.Poly2, 100, 40, [2]float64{0.03996, 0.00037}, [2]float64{0.02484, 0.00007}},
	} {
		for q, want := range map[projection.Quantity][2]float64{bias: c.bias, variance: c.variance} {
			r := run(t, fixed(q, c.name, c.d, c.n, 2_560_000/(c.d*c.d)))
			if math.Abs(r.Value-want[0]) > 4*math.Hypot(r.SE, want[1]) {
				t.Errorf("%s of %s at d = %d: %+v, want %v", q, c.name, c.d, r, want)
			}
		}
	}
}

func TestThePapersEstimatorAgrees(t *testing.T) {
	for _, q := range []projection.Quantity{variance, bias} {
		for _, name := range covariance.Decays {
			p := fixed(q, name, 10, 4, 8192)
			ours := run(t, p)
			p.Seed, p.Plain, p.First, p.Cap = 2, true, 65_536, 65_536
			plain := run(t, p)
			if room := 2 * math.Hypot(ours.Half, plain.Half); math.Abs(ours.Value-plain.Value) > room || room > 0.7*ours.Value {
				t.Errorf("%s of %s: %+v, but plainly %+v", q, name, ours, plain)
			}
			if ours.Needed(1) >= plain.Needed(1) {
				t.Errorf("%s of %s: no saving from %+v over %+v", q, name, ours, plain)
			}
		}
	}
}

// With Σ = I the trace has mean n/(d−n−1) and the bias has no discrepancy. At d − n = 2 a plain average has no variance.
func TestBandsCoverExactValues(t *testing.T) {
	const seeds, d, n = 100, 8, 6
	v := theory.New(covariance.Spectrum{Name: covariance.Isotropic, D: d}.Eigenvalues(), n).Variance()
	if r, want := run(t, fixed(variance, covariance.Isotropic, d, n, 64)), n/(d-n-1.0)/v-1; math.Abs(r.Value-want) > 1e-9 {
		t.Errorf("variance: %+v, want %v", r, want)
	}
	covered := 0
	for seed := range uint64(seeds) {
		p := fixed(bias, covariance.Isotropic, d, n, 256)
		p.Seed = seed
		if r := run(t, p); r.Value <= r.Half {
			covered++
		}
	}
	if covered < 88 {
		t.Errorf("%d of %d bands reach zero", covered, seeds)
	}
}

func TestBandsCoverAfterStopping(t *testing.T) {
	const seeds, reference = 200, 0.25185
	covered := 0
	for seed := range uint64(seeds) {
		p := fixed(variance, covariance.Exp, 20, 8, 128)
		p.Seed, p.Cap = seed, 100_000
		r := run(t, p)
		if r.Capped || r.Half > Within*r.Value {
			t.Fatalf("seed %d stopped at %+v", seed, r)
		}
		if math.Abs(r.Value-reference) <= r.Half {
			covered++
		}
	}
	if covered < 178 || covered == seeds {
		t.Errorf("%d of %d bands cover the reference", covered, seeds)
	}
}

func TestAPointThatHitsTheCapIsMarked(t *testing.T) {
	p := fixed(bias, covariance.Isotropic, 6, 3, 64)
	p.Cap = 1000
	if r := run(t, p); !r.Capped || r.Trials != 992 {
		t.Errorf("got %+v", r)
	}
}

// With Σ = I the variance discrepancy is known, and at d − n = 8 a plain average of the trace is well behaved.
func TestProtocolDoublesUntilTheBandIsNarrow(t *testing.T) {
	const d, n, first = 12, 4, 32
	plan := fixed(variance, covariance.Isotropic, d, n, first)
	plan.Cap = 1 << 20
	whole := Protocol{Plan: plan, Within: 0.25, Runs: 20}
	results, err := whole.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if last, err := whole.Split(9)[2].Run(t.Context()); err != nil || !slices.Equal(last, results[18:]) {
		t.Errorf("the last part gives %+v and %v", last, err)
	}
	want, covered := n/(d-n-1.0)/theory.New(plan.Spectrum.Eigenvalues(), n).Variance()-1, 0
	for i, r := range results {
		if r.Capped || r.Half > 0.25*r.Value || r.Trials == first || r.Trials&(r.Trials-1) != 0 || i > 0 && r == results[0] {
			t.Errorf("run %d ended at %+v", i, r)
		}
		if math.Abs(r.Value-want) <= r.Half {
			covered++
		}
	}
	if covered < 16 {
		t.Errorf("%d of 20 bands cover %g", covered, want)
	}
}
