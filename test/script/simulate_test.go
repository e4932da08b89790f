package script

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
)

func TestSimulateAgreesWithIndependentValues(t *testing.T) {
	for _, c := range []struct {
		flags    string
		want, se float64
	}{
		// From an independent NumPy implementation.
		{"--n 500 --m 20 --trials 4000", 2.4741, 0.0109},
		{"--n 600 --m 100 --spectrum 1,0.5 --design uniform --trials 1500", 0.2905, 0.0013},
		// Two rows of one column are swapped with chance arctan(1/√snr)/π.
		{"--n 2 --m 1 --trials 40000", math.Pow(math.Tan(0.05*math.Pi), -2), 0},
	} {
		args := append(strings.Fields("simulate --json "+c.flags), "--cache", t.TempDir())
		var got struct{ Threshold, SE float64 }
		if err := json.Unmarshal([]byte(phaselab(t, 0, args...)), &got); err != nil {
			t.Fatalf("%s: %v", c.flags, err)
		}
		if math.Abs(got.Threshold-c.want) > 4*math.Hypot(got.SE, c.se) || !(got.SE > 0 && got.SE < c.want/15) {
			t.Errorf("%s: %+v, want %v", c.flags, got, c.want)
		}
	}
}
