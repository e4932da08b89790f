package descent

import (
	"errors"
	"fmt"
	"math"

	"phaselab/pipeline/experiment"
	"phaselab/pipeline/random"
	"phaselab/stages/descent/covariance"
)

// The keys of the paper's measures.
var (
	N          = experiment.Key[int]{Name: "n", Help: "the number of rows", Min: 1, Max: 1e9}
	D          = experiment.Key[int]{Name: "d", Help: "the number of features", Required: true, Min: 1, Max: 1e6}
	Covariance = experiment.Key[covariance.Name]{Name: "covariance", Help: "the spectrum of Σ", Choices: experiment.Words(covariance.Names...)}
	Kappa      = experiment.Key[float64]{Name: "kappa", Label: "κ", Help: "the condition number of the geometric spectrum", Min: 1, Max: 1e30}
	Noise      = experiment.Key[float64]{
		Name: "noise", Label: "σ²", Help: "the variance of the noise", Min: 0, Max: 1e30,
		Advice: "It is the σ² of the second paper's MSE; the first paper's noise is given as snr",
	}
	ratio  = experiment.Key[float64]{Name: "ratio", Label: "n/d", Help: "stands for n, which is ratio × d rounded down", Min: 1e-6, Max: 1e3}
	design = experiment.Key[random.Design]{Name: "design", Help: `the law of the rows, which must be "gauss"`}
	trials = experiment.Key[int]{Name: "trials", Help: experiment.Trials.Help, Min: 3, Max: experiment.MaxTrials, Unstated: true}
)

// A point is a setting with every default filled in.
type point struct {
	n        int
	spectrum covariance.Spectrum // which holds d
	noise    float64
	trials   int // 0 leaves it to the profile
}

// atPoint adapts a measure's stages to the kit.
func atPoint(add func(experiment.Place, point) (experiment.Cell, error)) func(experiment.Place, experiment.Setting) (experiment.Cell, error) {
	return func(at experiment.Place, s experiment.Setting) (experiment.Cell, error) {
		pt, err := resolve(s)
		if err != nil {
			return experiment.Cell{}, err
		}
		return add(at, pt)
	}
}

func resolve(s experiment.Setting) (point, error) {
	spectrum, err := SpectrumOf(s)
	pt := point{n: N.Or(s, rowsAt(ratio.Of(s), spectrum.D)), spectrum: spectrum, noise: Noise.Or(s, 1), trials: trials.Of(s)}
	switch {
	case design.Or(s, random.Gauss) != random.Gauss:
		return pt, fmt.Errorf("design is %q, but the double-descent measures take Gaussian rows only", design.Of(s))
	case err != nil:
		return pt, err
	case !N.Given(s) && !ratio.Given(s):
		return pt, errors.New("n, the number of rows, is not given, nor is ratio = n/d")
	case N.Given(s) && ratio.Given(s):
		return pt, errors.New("ratio stands for n = ⌊ratio·d⌋, so give only one of ratio and n")
	case pt.n < 1:
		return pt, fmt.Errorf("ratio is %v, which leaves no row at d = %d", ratio.Of(s), spectrum.D)
	}
	return pt, nil
}

// rowsAt returns n = ⌊ratio·d⌋.
func rowsAt(ratio float64, d int) int {
	const nudge = 1 + 1e-12 // 0.29·100 is 28.999… in binary.
	return int(math.Floor(ratio * float64(d) * nudge))
}

// SpectrumOf reads the keys D, Covariance and Kappa, which have passed their own checks.
func SpectrumOf(s experiment.Setting) (covariance.Spectrum, error) {
	spectrum := covariance.Spectrum{Name: Covariance.Or(s, covariance.Geometric), D: D.Of(s)}
	if spectrum.Name == covariance.Geometric {
		spectrum.Kappa = Kappa.Or(s, 1)
	} else if Kappa.Given(s) {
		return spectrum, fmt.Errorf("kappa is for the geometric covariance only; %s has a condition number of its own", spectrum.Name)
	}
	return spectrum, nil
}
