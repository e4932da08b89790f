package measures

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"phaselab/pipeline/experiment"
	"phaselab/stages/shuffled/model"
)

const (
	maxRows    = 200_000
	maxColumns = 100_000
	leastSNR   = 1e-12
	// DefaultErrorLevel is the error rate at which the paper places a threshold.
	DefaultErrorLevel = 0.05
)

const movedAdvice = `Give one of moved and moved_share, to threshold, recovery or matched with an estimator other than "oracle"`

// The keys of an experiment file.
var (
	N = experiment.Key[int]{Name: "n", Help: "the number of rows", Required: true, Min: 2, Max: maxRows}
	M = experiment.Key[int]{Name: "m", Help: "the number of columns of Y; p unless it is given", Min: 1, Max: maxColumns}
	P = experiment.Key[int]{Name: "p", Help: "the number of columns of X; m unless it is given", Min: 1, Max: maxColumns}

	Moved      = experiment.Key[int]{Name: "moved", Label: "h", Help: "the number of rows out of place", Advice: movedAdvice}
	MovedShare = experiment.Key[float64]{Name: "moved_share", Label: "τₕ", Help: "the share of rows out of place", Max: 1, Replaces: Moved.Name, Advice: movedAdvice}
	SNR        = experiment.Key[float64]{Name: "snr", Help: "the signal-to-noise ratio; inf, for no noise, unless it is given"}
	Estimator  = experiment.Key[string]{Name: "estimator", Help: "how rows are matched", Choices: estimatorNames(), Functions: true}

	Design   = experiment.Key[model.Design]{Name: "design", Help: `the law of X: "gauss", "uniform", "rademacher", "student-t:5" or "correlated:0.5"`}
	Signal   = experiment.Key[model.Signal]{Name: "signal", Help: "the kind of B", Choices: experiment.Words(model.Signals...)}
	Spectrum = experiment.Key[model.Spectrum]{
		Name: "spectrum", Help: "the singular values of a diagonal B, such as [1, 0.5]",
		Applies: func(s experiment.Setting) bool { return Signal.Or(s, model.Diagonal) == model.Diagonal },
		Advice:  `It is for the measures of shuffled regression, with signal "diagonal"`,
	}

	ErrorLevel = experiment.Key[float64]{Name: "error_level", Help: "the share of trials that fail at a threshold", Min: 1e-6, Max: 1 - 1e-6, Unstated: true}
	SearchTop  = experiment.Key[float64]{Name: "search_top", Help: "the top of the range that snr-search looks in", Min: 1e-12, Max: 1e30, Unstated: true, Fixed: true}
)

// Keys lists the keys in the order in which captions state them.
var Keys = experiment.Keys{N, Design, experiment.Trials, M, P, Moved, MovedShare, SNR, Estimator, Spectrum, Signal, ErrorLevel, SearchTop}

// estimatorKey is that of a measure with this default estimator.
func estimatorKey(byDefault string) experiment.Key[string] {
	k := Estimator
	k.Usual = byDefault
	return k
}

// oraclePrecision is the key of a measure that searches, which takes no precision, unless its estimator is the oracle.
func oraclePrecision() experiment.Key[float64] {
	k := experiment.Precision
	k.Applies = func(s experiment.Setting) bool { return Estimator.Or(s, Oracle) == Oracle }
	return k
}

// movedKeys are the two ways to give h, for a measure with this default estimator. The oracle uses neither.
func movedKeys(byDefault string) experiment.Keys {
	count, share := Moved, MovedShare
	count.Applies = func(s experiment.Setting) bool { return Moved.Given(s) && Estimator.Or(s, byDefault) != Oracle }
	share.Applies = func(s experiment.Setting) bool { return MovedShare.Given(s) && Estimator.Or(s, byDefault) != Oracle }
	return experiment.Keys{count, share}
}

// Law checks a setting, and returns the law of its data with every default filled in.
func Law(s experiment.Setting) (model.Regression, error) {
	law := model.Regression{
		N: N.Of(s), M: M.Or(s, P.Of(s)), P: P.Or(s, M.Of(s)), Noise: 1 / snr(s),
		Signal: Signal.Or(s, model.Diagonal), Spectrum: Spectrum.Or(s, model.Spectrum{1}), Design: Design.Or(s, model.Gauss).Spelt(),
	}
	if err := Keys.Check(s); err != nil {
		return law, err
	}
	switch h := Moved.Of(s); {
	case law.M == 0:
		return law, errors.New("m, the number of columns of Y, is not given")
	case Moved.Given(s) && MovedShare.Given(s):
		return law, errors.New("moved_share and moved are both given; keep one")
	case h < 0 || h == 1 || h > law.N:
		return law, fmt.Errorf("moved is %d; it must be 0, or from 2 to n = %d, as one row cannot move alone", h, law.N)
	case !(snr(s) >= leastSNR):
		return law, fmt.Errorf("snr is %v; it must be at least %v, or inf for no noise. It is a ratio of powers, not decibels", snr(s), leastSNR)
	}
	return law, cmp.Or(law.Design.Validate(), checkSpectrum(law.Spectrum, min(law.M, law.P)))
}

func checkSpectrum(spectrum model.Spectrum, rank int) error {
	switch err := spectrum.Validate(); {
	case err != nil:
		return fmt.Errorf("spectrum: %w", err)
	case slices.Max(spectrum) == 0:
		return errors.New("spectrum has no positive singular value, so there is no signal")
	case len(spectrum) > rank:
		return fmt.Errorf("spectrum lists %d singular values, but B has only %d", len(spectrum), rank)
	}
	return nil
}

func snr(s experiment.Setting) float64 { return SNR.Or(s, math.Inf(1)) }

// Level returns the setting's error level.
func Level(s experiment.Setting) float64 { return ErrorLevel.Or(s, DefaultErrorLevel) }

// movedRows returns h. A share is rounded to a number of rows that a permutation can move.
func movedRows(s experiment.Setting) (int, error) {
	switch rows := MovedShare.Of(s) * float64(N.Of(s)); {
	case Moved.Given(s):
		return Moved.Of(s), nil
	case !MovedShare.Given(s):
		return 0, fmt.Errorf("moved, the number of rows out of place, is not given; the %s estimator needs it, or its share", Estimator.Or(s, Paper))
	case rows < 1:
		return 0, nil
	default:
		return max(2, int(math.Round(rows))), nil
	}
}
