package model

import (
	"math"
	"slices"
	"testing"

	"phaselab/internal/numeric/isa"
	"phaselab/pipeline/random"
)

func drawOf(r Regression) Draw { return NewSource(isa.Default(), 1, r).Draw(7, 2, 3) }

func TestNoiselessDiagonalDraw(t *testing.T) {
	for _, spectrum := range []Spectrum{{2}, {2, 1}} {
		for _, m := range []int{2, 3, 5} {
			d, moved := drawOf(Regression{20, 3, m, Diagonal, spectrum, random.Uniform, 0}), 0
			for i, j := range d.Perm {
				if i != j {
					moved++
				}
				for l := range m {
					want := 0.0
					if l < 3 {
						want = spectrum.At(l) / 2 * d.X.At(j, l)
					}
					if got := d.Y.At(i, l); got != want {
						t.Fatalf("%v, m = %d: Y(%d, %d) = %v, want %v", spectrum, m, i, l, got, want)
					}
				}
			}
			if moved != 7 {
				t.Errorf("%d rows moved, want 7", moved)
			}
		}
	}
}

// Regressing Y on its noiseless twin, which shares its draws, recovers the snr.
func TestNoiseGivesTheSNR(t *testing.T) {
	for _, signal := range Signals {
		r := Regression{20000, 3, 5, signal, Spectrum{1e-300, 5e-301}, Gauss, 0}
		clean := drawOf(r).Y.Data
		for _, r.Noise = range []float64{0.01, 4} {
			var cc, cy, yy float64
			for k, y := range drawOf(r).Y.Data {
				cc, cy, yy = cc+clean[k]*clean[k], cy+clean[k]*y, yy+y*y
			}
			if got := yy*cc/(cy*cy) - 1; math.Abs(got/r.Noise-1) > 0.05 {
				t.Errorf("%s: noise %v, want %v", signal, got, r.Noise)
			}
		}
	}
}

func TestDrawsDependOnTheirAddressAlone(t *testing.T) {
	r := Regression{37, 5, 4, Gaussian, nil, Gauss, 0.5}
	want := drawOf(r)
	for _, set := range isa.Available() {
		source := NewSource(set, 1, r)
		for _, other := range [][2]int{{3, 3}, {2, 2}} {
			if slices.Equal(source.Draw(7, other[0], other[1]).X.Data, want.X.Data) {
				t.Errorf("%s: replicate and trial %v repeat another's draws", set, other)
			}
		}
		if !slices.Equal(source.Draw(7, 2, 3).Y.Data, want.Y.Data) {
			t.Errorf("%s: Y differs", set)
		}
	}
	narrow := drawOf(Regression{37, 2, 9, Diagonal, Spectrum{1}, Gauss, 0})
	if !slices.Equal(narrow.X.Data, want.X.Data[:2*37]) || !slices.Equal(narrow.Perm, want.Perm) {
		t.Error("X or Π depends on p, m, B or the noise")
	}
}
