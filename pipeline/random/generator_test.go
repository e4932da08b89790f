package random

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"phaselab/internal/numeric/isa"
)

// A law is a distribution and the method that draws from it.
type law struct {
	name    string
	draw    func(Generator, Key, []float64)
	cdf     func(float64) float64
	moments [9]float64
}

var laws = []law{
	{"normal", Generator.Normal, normalCDF, [9]float64{1, 0, 1, 0, 3, 0, 15, 0, 105}},
	{"uniform", Generator.Uniform, uniformCDF, [9]float64{1, 0, 1, 0, 9. / 5, 0, 27. / 7, 0, 9}},
}

func normalCDF(x float64) float64  { return math.Erfc(-x/math.Sqrt2) / 2 }
func uniformCDF(x float64) float64 { return 0.5 + x/math.Sqrt(12) }

func (l law) sample(k Key, n int) []float64 {
	x := make([]float64, n)
	l.draw(New(isa.Default()), k, x)
	return x
}

func sameBits(x, y float64) bool { return math.Float64bits(x) == math.Float64bits(y) }

// checkScore fails if a statistic is more than five standard errors from its mean.
func checkScore(t *testing.T, what string, got, mean, variance float64) {
	t.Helper()
	if z := (got - mean) / math.Sqrt(variance); !(math.Abs(z) < 5) {
		t.Errorf("%s is %g, which is %.1f standard errors from %g", what, got, z, mean)
	}
}

func TestEveryKernelDrawsAPrefixOfOneStream(t *testing.T) {
	const longest, fence = 3*batch + 1, 9
	for _, l := range laws {
		stream := make([]float64, longest)
		l.draw(New(isa.Portable), NewKey(1), stream)
		for _, set := range isa.Available() {
			for n := range longest + 1 {
				got := slices.Repeat([]float64{math.NaN()}, n+2*fence)
				want := slices.Clone(got)
				copy(want[fence:], stream[:n])
				l.draw(New(set), NewKey(1), got[fence:][:n])
				if !slices.EqualFunc(got, want, sameBits) {
					t.Fatalf("%s, %s: %d values differ from the stream's first", l.name, set, n)
				}
			}
		}
	}
}

// A change to these digests changes every published number.
func TestPinnedStreams(t *testing.T) {
	want := map[string]string{"normal": "8541d0d17622fd56d00ccfeb", "uniform": "0181d44a2d7a3cca047f4aeb"}
	x := make([]float64, 100_003)
	for _, l := range laws {
		for _, set := range isa.Available() {
			l.draw(New(set), NewKey(2).Named("a name of three words").At(3), x)
			hash := sha256.New()
			if err := binary.Write(hash, binary.LittleEndian, x); err != nil {
				t.Fatal(err)
			}
			if got := fmt.Sprintf("%x", hash.Sum(nil)[:12]); got != want[l.name] {
				t.Errorf("%s, %s: digest %s, want %s", l.name, set, got, want[l.name])
			}
		}
	}
}

func TestLanesRunXoshiro(t *testing.T) {
	// The first outputs of xoshiro256++ from the state {1, 2, 3, 4}.
	words := []uint64{41943041, 58720359, 3588806011781223, 3591011842654386, 9228616714210784205, 9973669472204895162}
	for _, set := range isa.Available() {
		for lane := range lanes {
			var s xoshiro
			s[0][lane], s[1][lane], s[2][lane], s[3][lane] = 1, 2, 3, 4
			var got [batch]float64
			uniform(set, &s, got[:], 1)
			for i, word := range words {
				if got[lane+i*lanes] != signedUnit(word) {
					t.Errorf("%s: output %d of lane %d is wrong", set, i, lane)
				}
			}
		}
	}
}

func TestExtremeWords(t *testing.T) {
	if low, high := signedUnit(0), signedUnit(math.MaxUint64); low != 0x1p-53 || high != -(1-0x1p-53) {
		t.Errorf("the extreme words give %x and %x", low, high)
	}
	if x, _ := normalPair(signedUnit(1), signedUnit(0)); x > -8.57 {
		t.Errorf("the lowest normal draw is %g", x)
	}
}

func TestBoxMullerAgreesWithPackageMath(t *testing.T) {
	edges := []uint64{0, 1, 1 << 63, 1<<63 - 1, 0xb504f333f9de6000, math.MaxUint64} // 0, ½, √½ and 1
	words := rapid.SliceOfN(rapid.OneOf(rapid.Uint64(), rapid.SampledFrom(edges)), batch, batch)
	rapid.Check(t, func(t *rapid.T) {
		var in []float64
		for _, word := range words.Draw(t, "words") {
			in = append(in, signedUnit(word))
		}
		checkBoxMuller(t, in)
	})
	var s xoshiro
	s.seed(NewKey(3))
	in := make([]float64, 1000*batch)
	uniformGo(&s, in, 1)
	checkBoxMuller(t, in)
}

func checkBoxMuller(t rapid.TB, in []float64) {
	t.Helper()
	out := slices.Clone(in)
	boxMullerGo(out)
	for i, u := range in {
		if i/lanes%2 == 1 {
			continue
		}
		radius := math.Copysign(math.Sqrt(-2*math.Log(math.Abs(u))), u)
		sin, cos := math.Sincos(in[i+lanes] * math.Pi / 2)
		if miss := math.Hypot(out[i]/radius-cos, out[i+lanes]/radius-sin); !(miss < 1e-13) {
			t.Fatalf("the pair (%g, %g) is off by %g of its radius", u, in[i+lanes], miss)
		}
	}
	for _, set := range isa.Available() {
		got := slices.Clone(in)
		boxMuller(set, got)
		if !slices.EqualFunc(got, out, sameBits) {
			t.Fatalf("%s differs from the Go kernel", set)
		}
	}
}

func TestMomentsAndDistribution(t *testing.T) {
	const n = 500_000
	for _, l := range laws {
		x := l.sample(NewKey(4), n)
		var sums [5]float64
		for _, v := range x {
			for p, power := 1, v; p < len(sums); p, power = p+1, power*v {
				sums[p] += power
			}
		}
		for p := 1; p < len(sums); p++ {
			mean := l.moments[p]
			checkScore(t, fmt.Sprint(l.name, " moment ", p), sums[p]/n, mean, (l.moments[2*p]-mean*mean)/n)
		}
		slices.Sort(x)
		var distance float64
		for i, v := range x {
			distance = max(distance, math.Abs(l.cdf(v)-(float64(i)+0.5)/n)+0.5/n)
		}
		if score := distance * math.Sqrt(n); score > 2.23 { // the 0.01% point
			t.Errorf("%s: the Kolmogorov-Smirnov score is %g", l.name, score)
		}
		if ties := n - len(slices.Compact(x)); ties > 0 {
			t.Errorf("%s: %d ties", l.name, ties)
		}
	}
}

func TestNormalTails(t *testing.T) {
	const columns, rows = 10_000, 1000
	var counts [2][9]float64 // by sign and whole part
	g, x := New(isa.Default()), make([]float64, rows)
	for j := range columns {
		g.Normal(NewKey(5).At(j), x)
		for _, v := range x {
			counts[math.Float64bits(v)>>63][int(math.Abs(v))]++
		}
	}
	for sign := range counts {
		for whole, count := range counts[sign][:5] {
			p := normalCDF(float64(whole+1)) - normalCDF(float64(whole))
			checkScore(t, fmt.Sprintf("count from %d with sign bit %d", whole, sign), count, columns*rows*p, columns*rows*p*(1-p))
		}
	}
}

// checkIndependent looks for correlation between two samples, and between their squares.
func (l law) checkIndependent(t *testing.T, what string, x, y []float64) {
	t.Helper()
	var plain, squares float64
	for i := range y {
		plain += x[i] * y[i]
		squares += (x[i]*x[i] - 1) * (y[i]*y[i] - 1)
	}
	n, spread := float64(len(y)), l.moments[4]-1
	checkScore(t, l.name+" covariance across "+what, plain/n, 0, 1/n)
	checkScore(t, l.name+" covariance of squares across "+what, squares/n, 0, spread*spread/n)
}

func TestIndependence(t *testing.T) {
	const n = 50_000
	families := map[string]func(int) Key{
		"seeds":   func(i int) Key { return NewKey(uint64(i)) },
		"trials":  func(i int) Key { return NewKey(6).At(i).Named("X").At(0) },
		"columns": func(i int) Key { return NewKey(6).At(0).Named("X").At(i) },
	}
	for _, l := range laws {
		x := l.sample(NewKey(6), 4*n)
		for lag := 1; lag <= batch; lag++ { // other lanes, the other half of a pair, the next batch
			l.checkIndependent(t, fmt.Sprint("lag ", lag), x, x[lag:])
		}
		for name, key := range families {
			l.checkIndependent(t, name, l.sample(key(0), n), l.sample(key(1), n))
			// Weak seeding would show most in the first values.
			first, second := make([]float64, n), make([]float64, n)
			for i := range n {
				start := l.sample(key(i), 2)
				first[i], second[i] = start[0], start[1]
			}
			l.checkIndependent(t, "the starts of "+name, first, first[1:])
			l.checkIndependent(t, "the first lanes of "+name, first, second)
		}
	}
}

func TestDrawingDoesNotAllocate(t *testing.T) {
	g, x := New(isa.Default()), make([]float64, 100)
	if n := testing.AllocsPerRun(10, func() { g.Normal(NewKey(1).Named("X").At(2), x) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkDraw(b *testing.B) {
	for _, l := range laws {
		for _, set := range isa.Available() {
			for _, n := range []int{500, 1400} {
				b.Run(fmt.Sprint(l.name, "/", set, "/", n), func(b *testing.B) {
					g, k, x := New(set), NewKey(1), make([]float64, n)
					for column := 0; b.Loop(); column++ {
						l.draw(g, k.At(column), x)
					}
					b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/value")
				})
			}
		}
	}
}
