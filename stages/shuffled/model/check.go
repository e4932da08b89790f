package model

import (
	"errors"
	"fmt"
	"math"
)

// Validate reports a spectrum that is empty or holds something other than singular values.
func (s Spectrum) Validate() error {
	if len(s) == 0 {
		return errors.New("the spectrum is empty")
	}
	for _, value := range s {
		if !(value >= 0) || math.IsInf(value, 1) {
			return fmt.Errorf("singular value %v must be finite and not negative", value)
		}
	}
	return nil
}

// Validate reports a regression that cannot be drawn.
func (r Regression) Validate() error {
	switch {
	case r.N < 2 || r.P < 1 || r.M < 1:
		return fmt.Errorf("n = %d, p = %d, m = %d: need n ≥ 2, p ≥ 1 and m ≥ 1", r.N, r.P, r.M)
	case !(r.Noise >= 0):
		return fmt.Errorf("noise %v must be 0 or more", r.Noise)
	case r.Signal == Diagonal:
		return errors.Join(r.Design.Validate(), r.Spectrum.Validate())
	case r.Signal == Gaussian:
		return r.Design.Validate()
	}
	return fmt.Errorf("signal %q is not one of %v", r.Signal, Signals)
}
