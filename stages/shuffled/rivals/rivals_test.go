package rivals

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/combin"
	"pgregory.net/rapid"

	"phaselab/pipeline/random"
	"phaselab/stages/shuffled/model"
)

var unequal = model.Spectrum{1, 0.5}

func TestWholeCyclesAgainstEveryDerangement(t *testing.T) {
	chance := func(length int) float64 { return 0.6 / float64(length*length) }
	for h := 2; h <= 7; h++ {
		var spared, derangements float64
		for _, perm := range combin.Permutations(h, h) {
			weight, deranged := 1.0, true
			for i := range perm {
				length := 1
				for j := perm[i]; j != i; j = perm[j] {
					length++
				}
				weight, deranged = weight*math.Pow(1-chance(length), 1/float64(length)), deranged && length > 1
			}
			if deranged {
				spared, derangements = spared+weight, derangements+1
			}
		}
		if got, want := (data{moved: float64(h)}).wholeCount(chance), -math.Log(spared/derangements); !(math.Abs(got-want) < 1e-12) {
			t.Errorf("h = %d: got %v, want %v", h, got, want)
		}
	}
}

func TestGradientAgainstDifferences(t *testing.T) {
	const nudge = 1e-6
	s := newSampler(Setting{N: 200, P: 40, Spectrum: unequal}.at(80, 2))
	s.setWindow(ring(2, unmoved))
	s.centre()
	s.update()
	s.setGradient()
	for i := 0; i < len(s.latent.Data); i += 7 {
		s.update()
		before := s.z()
		s.latent.Data[i] += nudge
		s.update()
		s.latent.Data[i] -= nudge
		if got, want := s.byLatent.Data[i], (s.z()-before)/nudge; !(math.Abs(got-want) < 1e-5) {
			t.Fatalf("entry %d: got %v, want %v", i, got, want)
		}
	}
}

// Two runs share three stays in four ways, and in two of them one run may be an unmoved row.
func TestMembersStandForTheWholeFamily(t *testing.T) {
	const picks, moved, rest = 2000, 300.0, 700.0
	s := newSampler(Setting{N: moved + rest, P: 50, Spectrum: unequal}.at(moved, 1))
	s.unmovedWorth = 0.1
	var got float64
	for i := range picks {
		_, number := s.member(&family{jumps: 2, least: 3, most: 3}, evenly(i))
		got += number / picks
	}
	if want := (4*moved*moved + 2*moved*rest) / 2; !(math.Abs(got/want-1) < 0.02) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTwoLevelsAreKept(t *testing.T) {
	levels := twoLevels(100, model.Spectrum{3, 1.5, 1.5, 1.5})
	if len(levels) != 2 || levels[0].columns != 25 || math.Abs(levels[0].singular/levels[1].singular-2) > 1e-12 {
		t.Errorf("got %v", levels)
	}
}

func TestTheSNRIsFiniteJustUpToMaxMoved(t *testing.T) {
	s := Setting{N: 1500, P: 600, Spectrum: model.Spectrum{1}}
	beyond, most := s.Threshold(s.N, 0.05)
	atMost, _ := s.Threshold(most, 0.05)
	next, _ := s.Threshold(most+1, 0.05)
	if !math.IsInf(beyond, 1) || !math.IsInf(next, 1) || !(atMost > 100 && atMost < math.Inf(1)) {
		t.Errorf("the snr is %v at h = %d, %v one further, and %v at n", atMost, most, next, beyond)
	}
	if limit := Limit(0.4, math.Inf(1)) * float64(s.N); float64(most) > limit || float64(most) < 0.9*limit {
		t.Errorf("%d rows may move, and the limit is %v", most, limit)
	}
}

func TestTheCountIsANumberAtAnyPoint(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(leastRows, mostRows).Draw(t, "n")
		s := Setting{N: n, P: rapid.IntRange(n/narrowest, int(float64(n)/widest)).Draw(t, "p"), Spectrum: model.Spectrum{1}}
		moved := rapid.IntRange(0, n).Filter(func(h int) bool { return h != 1 }).Draw(t, "h")
		snr := rapid.SampledFrom([]float64{1e-12, 0.1, 1, 1e300, math.Inf(1)}).Draw(t, "snr")
		if count := s.at(float64(moved), snr).count(0); !(count >= 0 && count < math.Inf(1)) {
			t.Fatalf("the count is %v", count)
		}
	})
}

func TestSettingsOutsideTheRangeSayWhy(t *testing.T) {
	for want, change := range map[string]func(*model.Regression){
		"":                func(r *model.Regression) { r.N = 2000 },
		"n from 200":      func(r *model.Regression) { r.N = 2001 },
		"p/n from 0.05":   func(r *model.Regression) { r.N = 249 },
		"m = p":           func(r *model.Regression) { r.M++ },
		"Gaussian X":      func(r *model.Regression) { r.Design = random.Uniform },
		"a diagonal B":    func(r *model.Regression) { r.Signal = model.Gaussian },
		"singular values": func(r *model.Regression) { r.Spectrum = model.Spectrum{1, 0.49} },
	} {
		law := model.Regression{N: 250, P: 100, M: 100, Signal: model.Diagonal, Spectrum: unequal, Design: model.Gauss}
		change(&law)
		if _, got := SettingOf(law); (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func BenchmarkThreshold(b *testing.B) {
	for b.Loop() {
		Setting{N: 500, P: 100, Spectrum: unequal}.Threshold(200, 0.05)
	}
}
