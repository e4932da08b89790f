package measures

import (
	"math"

	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/stages/shuffled/rivals"
)

// RivalsMethod is the caption's sentence for any prediction by the count of rivals.
const RivalsMethod = "The count of rivals is that of the matchings that beat the truth under estimator (18), with nothing fitted."

// counted is a formula that gives no prediction, and says why, where the count has not been compared with simulation.
func counted(name, help string, quantity experiment.Quantity, add func(request, rivals.Setting) (experiment.Cell, error), keys ...experiment.AnyKey) experiment.Measure {
	m := formula(name, help, quantity, func(r request) (experiment.Cell, error) {
		setting, unchecked := rivals.SettingOf(r.law)
		if unchecked != "" {
			return experiment.Known(estimate.Without(math.NaN(), "none: "+unchecked)), nil
		}
		return add(r, setting)
	}, append(keys, Spectrum, Signal, Design)...)
	m.Tolerates = nil
	return m
}

func predicted[S pipeline.Source[Out], Out any](r request, stage S, read func(Out) estimate.Estimate) experiment.Cell {
	node := experiment.Add(r.At(r.Item+": rivals"), "predictions", stage)
	return experiment.Cell{Node: node, Value: func() estimate.Estimate { return read(node.Value()) }, Method: RivalsMethod}
}

func rivalsSNR(r request, setting rivals.Setting) (experiment.Cell, error) {
	moved, unset := movedRows(r.setting)
	return predicted(r, rivals.Needed{Setting: setting, Moved: moved, ErrorLevel: Level(r.setting)}, func(p rivals.Point) estimate.Estimate {
		switch {
		case math.IsInf(p.SNR, 1):
			return estimate.Without(p.SNR, "no finite threshold: recovery is predicted to fail even without noise")
		case p.SNR == 0:
			return estimate.Without(0, "any snr is predicted to do")
		}
		return estimate.Exact(p.SNR)
	}), unset
}

func rivalsMoved(r request, setting rivals.Setting) (experiment.Cell, error) {
	return predicted(r, rivals.Allowed{Setting: setting, SNR: snr(r.setting), ErrorLevel: Level(r.setting)}, func(p rivals.Point) estimate.Estimate {
		if p.Moved == rivals.None {
			return estimate.Without(math.NaN(), "none: recovery is predicted to fail even with no row moved")
		}
		return estimate.Exact(float64(p.Moved) / float64(setting.N))
	}), nil
}

func rivalsRecovery(r request, setting rivals.Setting) (experiment.Cell, error) {
	moved, unset := movedRows(r.setting)
	return predicted(r, rivals.Recovery{Setting: setting, Point: rivals.Point{Moved: moved, SNR: snr(r.setting)}}, estimate.Exact), unset
}
