package cycles

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"

	"phaselab/pipeline/random"
	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/oracle"
)

// directSum is Σμₖ as it is defined, with the product over j written out.
func directSum(n, m int, spectrum model.Spectrum, snr float64) float64 {
	const nodes = 100
	weights, energy := spectrum.Weights(m)
	var sum float64
	logTuples := math.Log(float64(n))
	for k := 2; k <= n; k++ {
		logTuples += math.Log(float64(n - k + 1))
		sum += quad.Fixed(func(phi float64) float64 {
			exponent := logTuples
			for j := 1; j < k; j++ {
				mode := math.Sin(math.Pi*float64(j)/float64(k)) / math.Sin(phi)
				for _, w := range weights {
					exponent -= math.Log1p(snr*w*w*float64(m)/energy*mode*mode) / 2
				}
			}
			return math.Exp(exponent)
		}, 0, math.Pi/2, nodes, nil, 0) / (math.Pi * float64(k))
	}
	return sum
}

func TestBoundIsJustAboveTheWholeSum(t *testing.T) {
	many := make(model.Spectrum, 100)
	for i := range many {
		many[i] = 1 / float64(i+1)
	}
	for _, c := range []struct {
		Setting
		level, slack float64
	}{
		{Setting{2, 1, model.Spectrum{1}}, 0.05, 1e-6},
		{Setting{20, 1, model.Spectrum{1}}, 1e-6, 1e-6},
		{Setting{12, 7, model.Spectrum{1, 0, 0.1}}, 0.05, 1e-6},
		{Setting{60, 20, model.Spectrum{1}}, 0.9, 1e-4}, // beyond exactLength
		{Setting{10, 100, many}, 0.05, 0.01},            // condensed
	} {
		want := directSum(c.N, c.M, c.Spectrum, c.count().BoundThreshold(c.level))
		if want > c.level || want < c.level*(1-c.slack) {
			t.Errorf("n = %d, m = %d: the sum at the bound's threshold is %.10g, want just under %g", c.N, c.M, want, c.level)
		}
	}
}

func TestTailCoversLongCycles(t *testing.T) {
	c := New(3000, 5000, model.Spectrum{1})
	snr := c.BoundThreshold(0.9)
	var short, long float64
	for k, term := range c.expected(snr, 3000) {
		if k <= exactLength {
			short += term
		} else {
			long += term
		}
	}
	if tail := c.Bound(snr) - short; long < 0.01 || tail < long || tail > 2*long {
		t.Errorf("long cycles add %g, and the bound allows them %g", long, tail)
	}
}

// Two rows of one column fail with probability arctan(1/√snr)/π.
func TestTwoRowsAreExact(t *testing.T) {
	c := New(2, 1, model.Spectrum{3})
	for _, level := range []float64{1e-6, 0.05, 0.4} {
		if got, want := c.Threshold(level), math.Pow(math.Tan(math.Pi*level), -2); !(math.Abs(got/want-1) < 1e-4) {
			t.Errorf("level %g: got %g, want %g", level, got, want)
		}
	}
	if c.Threshold(0.5) != 0 || c.BoundThreshold(0.5) != 0 {
		t.Error("a guess is right half the time, so any snr should do")
	}
}

func TestSaddlepointAgainstDraws(t *testing.T) {
	const draws = 200_000
	f, y, s := flat{m: 3, snr: 4}, []float64{1, -2, 0.5}, []float64{-1, 0.5, 1}
	normal := distuv.Normal{Sigma: 1, Src: random.NewKey(1).Rand()}
	for _, limit := range []float64{-4, 0, 10} {
		var hits float64
		for range draws {
			var cost float64
			for d := range y {
				fresh := 2 * normal.Rand()
				cost += (fresh + normal.Rand() - y[d]) * (fresh - s[d])
			}
			if cost < limit {
				hits++
			}
		}
		if got, want := f.detourBelow(y, s, limit), hits/draws; !(math.Abs(got/want-1) < 0.1) {
			t.Errorf("limit %g: got %g, want %g", limit, got, want)
		}
	}
}

func TestThresholdAgainstTrials(t *testing.T) {
	const trials, level = 20_000, 0.05
	for _, s := range []Setting{{4, 3, model.Spectrum{1}}, {10, 10, model.Spectrum{1}}, {20, 60, model.Spectrum{1, 0.3, 0}}, {30, 2, model.Spectrum{1}}} {
		critical, err := oracle.Shard{Seed: 1, Setting: oracle.Setting{N: s.N, M: s.M, Spectrum: s.Spectrum, Design: model.Gauss}, Count: trials}.Run(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		slices.Sort(critical)
		rank, spread := int(trials*(1-level)), int(3*math.Sqrt(trials*level*(1-level)))
		low, high := 0.99*critical[rank-spread], 1.01*critical[rank+spread]
		if got := s.count().Threshold(level); !(got > low && got < high) {
			t.Errorf("%v: got %g, want %g to %g", s, got, low, high)
		}
	}
}

// Where failures are common, bad cycles overlap: at few columns by close rows, and at many by weak ones.
func TestThresholdAtEvenOdds(t *testing.T) {
	const trials = 10_000
	for _, s := range []oracle.Setting{{N: 3, M: 1}, {N: 21, M: 2}, {N: 10, M: 100}} {
		s.Spectrum, s.Design = model.Spectrum{1}, model.Gauss
		critical, err := oracle.Shard{Seed: 1, Setting: s, Count: trials}.Run(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		snr := New(s.N, s.M, s.Spectrum).Threshold(0.5)
		failed := slices.DeleteFunc(critical, func(c float64) bool { return c < snr })
		if rate := float64(len(failed)) / trials; !(math.Abs(rate-0.5) < 0.02) {
			t.Errorf("%v: %g of the trials fail at the predicted median, %g", s, rate, snr)
		}
	}
}

func TestThresholdIsFiniteAndUnderTheBound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, m := rapid.IntRange(2, 200_000).Draw(t, "n"), rapid.IntRange(1, 100_000).Draw(t, "m")
		spectrum := model.Spectrum{1}
		for _, decades := range rapid.SliceOfN(rapid.Float64Range(0, 400), 0, min(m-1, 4)).Draw(t, "decades") {
			spectrum = append(spectrum, math.Pow(10, -decades))
		}
		level := math.Pow(10, rapid.Float64Range(-6, -1).Draw(t, "log level"))
		c := New(n, m, spectrum)
		if got, bound := c.Threshold(level), c.BoundThreshold(level); !(got > bound/3 && got <= bound*1.001) {
			t.Fatalf("threshold %g, bound %g", got, bound)
		}
	})
}

func BenchmarkThreshold(b *testing.B) {
	for b.Loop() {
		New(500, 100, model.Spectrum{1, 0.5}).Threshold(0.05)
	}
}
