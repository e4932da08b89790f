package stages

import (
	"cmp"
	"math"

	"phaselab/internal/fault"
	"phaselab/stages/descent/covariance"
	"phaselab/stages/shuffled/model"
)

// The limits of a setting of the double-descent paper.
const (
	maxDimension = 1_000_000
	maxSamples   = 1_000_000_000
	maxKappa     = 1e30
	maxNoise     = 1e30
)

// A descentPoint is a Setting of the double-descent paper with every default filled in.
type descentPoint struct {
	n        int
	spectrum covariance.Spectrum // which holds d
	noise    float64             // σ²
	trials   int                 // 0 leaves it to the profile
}

// descent adapts a measure of the double-descent paper.
func descent(add func(at site, pt descentPoint) (cell, error)) func(site, Setting) (cell, error) {
	return func(at site, s Setting) (cell, error) {
		pt, err := s.resolveDescent()
		if err != nil {
			return cell{}, err
		}
		return add(at, pt)
	}
}

// resolveDescent checks a setting and fills in its defaults. A ratio stands for n = ⌊ratio·d⌋.
func (s Setting) resolveDescent() (descentPoint, error) {
	spectrum, err := s.resolveCovariance()
	pt := descentPoint{n: valueOr(s.N, 0), spectrum: spectrum, noise: valueOr(s.Noise, 1), trials: valueOr(s.Trials, 0)}
	err = cmp.Or(
		s.checkGaussian(), err,
		within("n", s.N, 1, maxSamples),
		within("ratio", s.Ratio, 1e-6, 1e3),
		within("noise", s.Noise, 0, maxNoise),
		within("trials", s.Trials, 3, MaxTrials),
	)
	switch {
	case err != nil:
		return pt, err
	case s.N == nil && s.Ratio == nil:
		return pt, fault.Input("n, the number of rows, is not given, nor is ratio = n/d")
	case s.N != nil && s.Ratio != nil:
		return pt, fault.Input("ratio stands for n = ⌊ratio·d⌋, so give only one of ratio and n")
	case s.Ratio != nil:
		const nudge = 1 + 1e-12 // 0.29·100 is 28.999… in binary.
		if pt.n = int(math.Floor(*s.Ratio * float64(spectrum.D) * nudge)); pt.n < 1 {
			return pt, fault.Input("ratio is %v, which leaves no row at d = %d", *s.Ratio, spectrum.D)
		}
	}
	return pt, nil
}

func (s Setting) resolveCovariance() (covariance.Spectrum, error) {
	spectrum := covariance.Spectrum{Name: covariance.Name(valueOr(s.Covariance, string(covariance.Geometric))), D: valueOr(s.D, 0)}
	err := cmp.Or(oneOf("covariance", spectrum.Name, covariance.Names), within("d", s.D, 1, maxDimension), within("kappa", s.Kappa, 1, maxKappa))
	switch {
	case err != nil:
	case s.D == nil:
		err = fault.Input("d, the number of features, is not given")
	case spectrum.Name == covariance.Geometric:
		spectrum.Kappa = valueOr(s.Kappa, 1)
	case s.Kappa != nil:
		err = fault.Input("kappa is for the geometric covariance only; %s has a condition number of its own", spectrum.Name)
	}
	return spectrum, err
}

// checkGaussian refuses a design, which would otherwise be stated in the caption and ignored in the numbers.
func (s Setting) checkGaussian() error {
	if design := valueOr(s.Design, model.Gauss); design != model.Gauss {
		return fault.Input("design is %q, but the double-descent measures take Gaussian rows only", design)
	}
	return nil
}
