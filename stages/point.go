package stages

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"phaselab/internal/fault"
	"phaselab/stages/shuffled/blind"
	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/oracle"
)

// The limits of one setting.
const (
	MaxRows    = 200_000
	MaxColumns = 100_000
	MaxTrials  = 10_000_000
	// MaxBytes bounds the memory of all the trials in flight, and so of any one.
	MaxBytes  = 4 << 30
	maxShards = 100_000
)

// DefaultErrorLevel is the error rate at which the paper places a threshold.
const DefaultErrorLevel = 0.05

// A point is a Setting with every default filled in.
type point struct {
	n, m, p    int
	moved      *int // nil unless given
	snr        float64
	estimator  Estimator // empty leaves it to the measure
	spectrum   model.Spectrum
	design     model.Design
	signal     model.Signal
	errorLevel float64
	trials     int // 0 leaves it to the profile
	searchTop  float64
}

func valueOr[T any](given *T, otherwise T) T {
	if given == nil {
		return otherwise
	}
	return *given
}

// resolve checks a setting and fills in its defaults. Either of m and p stands in for the other.
func (s Setting) resolve() (point, error) {
	switch {
	case s.N == nil:
		return point{}, fault.Input("n, the number of rows, is not given")
	case s.M == nil && s.P == nil:
		return point{}, fault.Input("m, the number of columns of Y, is not given")
	}
	m := valueOr(s.M, valueOr(s.P, 0))
	pt := point{
		n: *s.N, m: m, p: valueOr(s.P, m),
		moved:      s.Moved,
		snr:        valueOr(s.SNR, math.Inf(1)),
		estimator:  valueOr(s.Estimator, ""),
		spectrum:   s.Spectrum,
		design:     valueOr(s.Design, model.Gauss).Spelt(),
		signal:     valueOr(s.Signal, model.Diagonal),
		errorLevel: valueOr(s.ErrorLevel, DefaultErrorLevel),
		trials:     valueOr(s.Trials, 0),
		searchTop:  valueOr(s.SearchTop, 0),
	}
	if s.Spectrum == nil {
		pt.spectrum = model.Spectrum{1}
	}
	if s.MovedShare != nil {
		if s.Moved != nil {
			return pt, fault.Input("moved_share and moved are both given; keep one")
		}
		pt.moved = new(nearestMoved(*s.MovedShare * float64(pt.n)))
	}
	return pt, cmp.Or(
		within("n", s.N, 2, MaxRows),
		within("m", s.M, 1, MaxColumns),
		within("p", s.P, 1, MaxColumns),
		checkMoved(s.Moved, pt.n),
		within("moved_share", s.MovedShare, 0, 1),
		checkSNR(pt.snr),
		oneOf("estimator", valueOr(s.Estimator, Paper), estimators),
		within("trials", s.Trials, 1, MaxTrials),
		within("error_level", s.ErrorLevel, 1e-6, 1-1e-6),
		within("search_top", s.SearchTop, 1e-12, 1e30),
		checkDesign(pt.design),
		oneOf("signal", pt.signal, model.Signals),
		checkSpectrum(pt.spectrum, min(pt.m, pt.p)),
	)
}

func within[T int | float64](key string, given *T, low, high T) error {
	if given == nil || *given >= low && *given <= high {
		return nil
	}
	return fault.Input("%s is %v; it must be from %v to %v", key, *given, low, high)
}

func oneOf[T ~string](key string, given T, choices []T) error {
	if slices.Contains(choices, given) {
		return nil
	}
	return fault.Input("%s is %q; it must be one of %v", key, given, choices)
}

func checkDesign(design model.Design) error {
	if err := design.Validate(); err != nil {
		return fault.Input("%w", err)
	}
	return nil
}

func checkSNR(snr float64) error {
	const least = 1e-12
	if snr >= least {
		return nil
	}
	return fault.Input("snr is %v; it must be at least %v, or inf for no noise. It is a ratio of powers, not decibels", snr, least)
}

// nearestMoved rounds to a number of rows that a permutation can move.
func nearestMoved(rows float64) int {
	switch {
	case rows < 1:
		return 0
	case rows < 2:
		return 2
	}
	return int(math.Round(rows))
}

func checkMoved(moved *int, n int) error {
	if h := valueOr(moved, 0); h < 0 || h == 1 || h > n {
		return fault.Input("moved is %d; it must be 0, or from 2 to n = %d, as one row cannot move alone", h, n)
	}
	return nil
}

func checkSpectrum(spectrum model.Spectrum, rank int) error {
	if err := spectrum.Validate(); err != nil {
		return fault.Input("spectrum: %w", err)
	}
	if slices.Max(spectrum) == 0 {
		return fault.Input("spectrum has no positive singular value, so there is no signal")
	}
	if len(spectrum) > rank {
		return fault.Input("spectrum lists %d singular values, but B has only %d", len(spectrum), rank)
	}
	return nil
}

func checkMemory(bytes float64, size string) error {
	if bytes > MaxBytes {
		return fault.Input("one trial at %s needs %.1f GiB of memory; the limit is %d GiB", size, bytes/(1<<30), MaxBytes>>30)
	}
	return nil
}

func (pt point) oracle() (oracle.Setting, error) {
	setting := oracle.Setting{N: pt.n, M: pt.m, Spectrum: pt.spectrum, Design: pt.design}
	return setting, cmp.Or(pt.checkSquareDiagonal(), checkMemory(setting.Bytes(), fmt.Sprintf("n = %d, m = %d", pt.n, pt.m)))
}

func (pt point) checkSquareDiagonal() error {
	if pt.signal != model.Diagonal || pt.p != pt.m {
		return fault.Input("the oracle measures take a diagonal B with p = m: give its singular values as spectrum")
	}
	return nil
}

func (pt point) blind() (blind.Setting, error) {
	setting := blind.Setting{N: pt.n, P: pt.p, M: pt.m, Signal: pt.signal, Spectrum: pt.spectrum, Design: pt.design, Noise: 1 / pt.snr}
	return setting, pt.checkMemory(setting.Bytes())
}

func (pt point) checkMemory(bytes float64) error {
	return checkMemory(bytes, fmt.Sprintf("n = %d, p = %d, m = %d", pt.n, pt.p, pt.m))
}
