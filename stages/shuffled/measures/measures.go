// Package measures declares what an experiment file can ask of shuffled regression: its keys, measures and estimators.
package measures

import (
	"slices"

	"phaselab/pipeline/experiment"
	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/theory"
)

var (
	thresholdSNR   = experiment.Quantity{Label: "threshold snr"}
	thresholdMoved = experiment.Quantity{Label: "threshold in τₕ"}
	recoveryRate   = experiment.Quantity{Label: "recovery rate", Share: true}
	matchedShare   = experiment.Quantity{Label: "share of rows matched", Share: true}
)

// The formulas.
var (
	Prop1   = formula("prop1", "the oracle threshold by Proposition 1", thresholdSNR, closedForm(theory.Prop1), Spectrum, Signal)
	Prop2   = formula("prop2", "the oracle threshold by Proposition 2", thresholdSNR, closedForm(theory.Prop2), Spectrum, Signal)
	Lemma1  = formula("lemma1", "the oracle threshold by (11), solved exactly", thresholdSNR, closedForm(theory.Lemma1), Spectrum, Signal)
	Remark4 = formula("remark4", "the oracle threshold by Remark 4", thresholdSNR, closedForm(theory.Remark4), Spectrum, Signal)
	Cycles  = formula("cycles", "the oracle threshold by our count of cycles", thresholdSNR, cycleCount, Spectrum, Signal, ErrorLevel)
	Bound   = formula("bound", "an snr that is sure to be enough for the oracle", thresholdSNR, cycleBound, Spectrum, Signal, ErrorLevel)
	Pole    = formula("pole", "the share of rows moved at which (20) becomes infinite", thresholdMoved, pole)

	RivalsSNR      = counted("rivals", "the snr needed with B unknown, by our count of rivals", thresholdSNR, rivalsSNR, Moved, MovedShare, ErrorLevel)
	RivalsMoved    = counted("rivals-moved", "the share of rows that may move, by that count", thresholdMoved, rivalsMoved, SNR, ErrorLevel)
	RivalsRecovery = counted("rivals-recovery", "the share of trials that match every row, by that count", recoveryRate, rivalsRecovery, Moved, MovedShare, SNR)
)

// The simulations.
var (
	Threshold   = simulation("threshold", "the snr that an estimator needs", thresholdSNR, snrThreshold, append(movedKeys(Oracle), estimatorKey(Oracle), ErrorLevel, oraclePrecision())...)
	SNRSearch   = simulation("snr-search", "the oracle threshold by Algorithm 1", thresholdSNR, snrSearch, ErrorLevel, SearchTop)
	NoisySearch = simulation("noisy-search", "the snr needed with B unknown, by Algorithm 1", thresholdSNR, noisySearch, append(movedKeys(Paper), estimatorKey(Paper), ErrorLevel)...)
	MovedSearch = simulation("moved-search", "the share of rows that may move, by Algorithm 1", thresholdMoved, movedSearch, estimatorKey(Paper), SNR, ErrorLevel)
	Recovery    = simulation("recovery", "the share of trials that match every row", recoveryRate, recovery, append(movedKeys(Paper), estimatorKey(Paper), SNR, experiment.Precision)...)
	Matched     = simulation("matched", "the share of rows matched", matchedShare, matched, append(movedKeys(Paper), estimatorKey(Paper), SNR, experiment.Precision)...)
)

// SearchedThreshold is the oracle's Threshold, taken from the trials of SNRSearch. It is for checks, and no file can ask for it.
var SearchedThreshold = simulation(Threshold.Name, Threshold.Help, thresholdSNR, quantileOfSearchPool, estimatorKey(Oracle), ErrorLevel)

// The measures that are whole curves against τₕ. An experiment of these is a figure.
var (
	equation20Curve = asCurve(formula("equation20-curve", "(20) against the share of rows moved", predictedSNR, pole))
	recoveryCurve   = asCurve(simulation("recovery-curve", "the recovery rate against the share of rows moved", recoveryRate, addCurve, estimatorKey(Paper), SNR))
)

// All lists the measures.
var All = []experiment.Measure{
	Prop1, Prop2, Lemma1, Remark4, Cycles, Bound, Pole, RivalsSNR, RivalsMoved, RivalsRecovery,
	Threshold, SNRSearch, NoisySearch, MovedSearch, Recovery, Matched,
	equation20Curve, recoveryCurve,
}

// A request is one cell that is asked for: where it goes, its setting, and the law of its data.
type request struct {
	experiment.Place
	setting   experiment.Setting
	law       model.Regression
	estimator stages
}

// trials returns the setting's count of trials, or else the profile's.
func (r request) trials(byProfile experiment.ByProfile[int]) int {
	return experiment.Trials.Or(r.setting, byProfile.In(r.Profile))
}

// mayEconomise reports whether a search is left to choose its own trials. Other profiles, and a count in the setting, get plain independent ones.
func (r request) mayEconomise() bool {
	return r.Profile == experiment.Default && !experiment.Trials.Given(r.setting)
}

type adder func(request) (experiment.Cell, error)

func (add adder) add(at experiment.Place, s experiment.Setting) (experiment.Cell, error) {
	law, err := Law(s)
	if err != nil {
		return experiment.Cell{}, err
	}
	r := request{Place: at, setting: s, law: law}
	if r.estimator, err = r.chooseEstimator(); err != nil {
		return experiment.Cell{}, err
	}
	return add(r)
}

// A formula tolerates a design, since it is a prediction for every design.
func formula(name, help string, quantity experiment.Quantity, add adder, keys ...experiment.AnyKey) experiment.Measure {
	return experiment.Measure{
		Name: name, Help: help, Quantity: quantity, Add: add.add, Formula: true,
		Keys: slices.Concat(experiment.Keys{N, M, P}, keys), Tolerates: experiment.Keys{Design},
	}
}

func simulation(name, help string, quantity experiment.Quantity, add adder, keys ...experiment.AnyKey) experiment.Measure {
	return experiment.Measure{
		Name: name, Help: help, Quantity: quantity, Add: add.add,
		Keys: slices.Concat(experiment.Keys{N, M, P, Spectrum, Signal, Design, experiment.Trials}, keys),
	}
}
