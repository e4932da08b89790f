package stages

import (
	"phaselab/internal/fault"
	"phaselab/pipeline"
	"phaselab/stages/shuffled/cycles"
	"phaselab/stages/shuffled/theory"
)

func (pt point) cycles() cycles.Setting {
	return cycles.Setting{N: pt.n, M: pt.m, Spectrum: pt.spectrum}
}

func (at site) prediction(name string) pipeline.Label {
	return pipeline.Label{Group: at.output + " predictions", Item: at.item + ": " + name}
}

func cycleThreshold(at site, pt point) (cell, error) {
	node := pipeline.Add(at.Graph, at.prediction("cycles"), cycles.Corrected{Setting: pt.cycles(), ErrorLevel: pt.errorLevel})
	return computed(node, "The cycle count is that of the locally optimal cycles that beat the truth, for Gaussian X."), pt.checkSquareDiagonal()
}

func boundThreshold(at site, pt point) (cell, error) {
	node := pipeline.Add(at.Graph, at.prediction("bound"), cycles.Bounded{Setting: pt.cycles(), ErrorLevel: pt.errorLevel})
	return computed(node, "The bound counts every cycle that beats the truth, and is guaranteed for Gaussian X."), pt.checkSquareDiagonal()
}

// An OraclePrediction holds each predictor's threshold in snr.
type OraclePrediction struct {
	Cycles, Bound, Prop1, Prop2, Lemma1, Remark4 float64

	Caveat string // set where the cycle count is known to be rough
}

func (pt point) countCaveat() string {
	const exactRows, rareErrors = 3, 0.1
	if pt.n > exactRows && pt.errorLevel > rareErrors {
		return "Above an error level of 10% the best estimate is rough, and it may not exist: use simulate."
	}
	return ""
}

// PredictOracle predicts the snr that the estimator needs when it knows B.
func PredictOracle(setting Setting) (OraclePrediction, error) {
	pt, err := setting.resolve()
	if err != nil {
		return OraclePrediction{}, err
	}
	count := cycles.New(pt.n, pt.m, pt.spectrum)
	return OraclePrediction{
		Cycles: count.Threshold(pt.errorLevel), Bound: count.BoundThreshold(pt.errorLevel),
		Prop1: theory.Prop1(pt.n, pt.m, pt.spectrum), Prop2: theory.Prop2(pt.n, pt.m, pt.spectrum),
		Lemma1: theory.Lemma1(pt.n, pt.m, pt.spectrum), Remark4: theory.Remark4(pt.n, pt.m, pt.spectrum),
		Caveat: pt.countCaveat(),
	}, nil
}

// A BlindPrediction holds the non-oracle thresholds in snr, the oracle's by the cycle count, and the pole in τₕ.
type BlindPrediction struct{ Equation20, Prop3, Oracle, Pole float64 }

// PredictBlind predicts the snr that estimator (18) needs when so many rows have moved.
func PredictBlind(setting Setting, moved int) (BlindPrediction, error) {
	pt, err := setting.resolve()
	if err != nil {
		return BlindPrediction{}, err
	}
	if moved < 2 || moved > pt.n {
		return BlindPrediction{}, fault.Input("moved is %d; it must be a number of rows from 2 to n = %d", moved, pt.n)
	}
	tauH := float64(moved) / float64(pt.n)
	// Columns beyond B's rank do not affect the oracle, but the snr is an average over all m.
	rank := min(pt.p, pt.m)
	return BlindPrediction{
		Equation20: theory.Equation20(pt.n, pt.p, tauH),
		Prop3:      theory.Blind{N: pt.n, P: pt.p, M: pt.m, Spectrum: pt.spectrum, TauH: tauH}.Prop3(),
		Oracle:     cycles.New(pt.n, rank, pt.spectrum).Threshold(pt.errorLevel) * float64(rank) / float64(pt.m),
		Pole:       theory.Pole(pt.n, pt.p),
	}, nil
}
