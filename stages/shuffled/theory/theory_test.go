package theory

import (
	"math"
	"testing"

	"phaselab/stages/shuffled/model"
)

func TestPropositionsSolveTheirEquations(t *testing.T) {
	const n, m = 600, 100
	logN := math.Log(n)
	for _, scale := range []float64{1, 1e-200, 1e200} {
		spectrum := model.Spectrum{scale, scale / 2}
		const squares, fourths = 50 * 1.25, 50 * 1.0625
		snr := Prop1(n, m, spectrum)
		if residual := 2*logN*snr*fourths/squares/squares + 4*logN/m - snr; math.Abs(residual) > 1e-12 {
			t.Errorf("(14) is off by %v", residual)
		}
		noise := squares / m / Prop2(n, m, spectrum)
		if ratio := 2 * logN * (3*fourths + 2*noise*squares) / (squares * squares); math.Abs(ratio-1) > 1e-12 {
			t.Errorf("the sides of (17) have ratio %v", ratio)
		}
	}
	if got := Prop2(500, 20, model.Spectrum{1}); !math.IsInf(got, 1) {
		t.Errorf("Proposition 2 at m = 20 is %v", got)
	}
}

func TestEquation20AndItsPole(t *testing.T) {
	// By hand at τₕ = 0.5, τₚ = 0.2: log 250 = 5.52146, η₁ = 0.433167, η₂ = 0.499142.
	if got := Equation20(500, 100, 0.5); math.Abs(got-0.433167/0.499142) > 1e-5 {
		t.Errorf("(20) is %v", got)
	}
	pole := Pole(500, 100)
	if math.Abs(pole-0.752) > 5e-4 || Equation20(500, 100, pole-1e-9) < 1e6 || !math.IsInf(Equation20(500, 100, pole+1e-9), 1) {
		t.Errorf("the pole is %v", pole)
	}
	if got := Equation20(500, 100, 0.01); got != 0 {
		t.Errorf("where η₁ < 0, (20) is %v", got)
	}
}

func TestProp3(t *testing.T) {
	b := Blind{N: 500, P: 100, M: 100, Spectrum: model.Spectrum{1}, TauH: 0.4}
	mean, variance := b.Theorem3(1 / b.Prop3())
	if ratio := 2 * math.Log(200) * variance / (mean * mean); math.Abs(ratio-1) > 1e-12 {
		t.Errorf("the sides of Proposition 3 have ratio %v", ratio)
	}
	// Without the terms in ‖BᵀB‖², which vanish as m grows, it has the pole of (20).
	b = Blind{N: 5_000_000, P: 1_000_000, M: 1_000_000, Spectrum: model.Spectrum{1}}
	for side, want := range map[float64]bool{-1e-3: false, 1e-3: true} {
		if b.TauH = Pole(b.N, b.P) + side; math.IsInf(b.Prop3(), 1) != want {
			t.Errorf("%v from the pole, the snr is %v", side, b.Prop3())
		}
	}
}
