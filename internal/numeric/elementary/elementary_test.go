package elementary

import (
	"math"
	"testing"
)

func TestAgainstPackageMath(t *testing.T) {
	for _, x := range []float64{1e-9, 0.3, 0.71, 1, 2.5, 40, 600} {
		for name, pair := range map[string][2]float64{
			"Log2(x)": {Log2(x), math.Log2(x)}, "Power(x, -1.7)": {Power(x, -1.7), math.Pow(x, -1.7)},
			"Exp(x)": {Exp(x), math.Exp(x)}, "Exp(-x)": {Exp(-x), math.Exp(-x)}, "Exp(-1e6·x)": {Exp(-1e6 * x), math.Exp(-1e6 * x)},
		} {
			if got, want := pair[0], pair[1]; !(math.Abs(got-want) <= 1e-13*math.Abs(want)) {
				t.Errorf("%s at x = %g is %v, want %v", name, x, got, want)
			}
		}
	}
}
