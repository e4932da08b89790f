package trial

import "phaselab/stages/shuffled/model"

// A Cost is the estimated core-seconds and peak memory of one trial, draws included. It changes no result.
type Cost struct{ Seconds, Bytes float64 }

// MatchCost is the cost of counting the rows that e gets right.
func MatchCost(e Estimator, law model.Regression) Cost {
	cost := Cost{AssignmentSeconds(law), AssignmentBytes(law)}
	if timed, ok := e.(Timed); ok {
		cost.Seconds = timed.Seconds(law)
	}
	if sized, ok := e.(Sized); ok {
		cost.Bytes = sized.Bytes(law)
	}
	return cost
}

// RecoveryCost is the cost of telling whether e gets all of them right.
func RecoveryCost(e Estimator, law model.Regression) Cost {
	if testable, ok := e.(Testable); ok {
		return testable.TestCost(law)
	}
	return MatchCost(e, law)
}

// AssignmentSeconds estimates the time to draw a trial, multiply its matrices and solve one assignment.
func AssignmentSeconds(law model.Regression) float64 {
	n, p, m := float64(law.N), float64(law.P), float64(law.M)
	perRow := 3e-8 + float64(1e-9*(p+m)) + float64(4e-11*p*m) + float64(n*(1e-8+float64(4e-11*max(p, m))))
	return 1e-6 + float64(n*perRow)
}

// AssignmentBytes estimates the memory for that: the draw, its products, and the solver's shortlists and cache of rows.
func AssignmentBytes(law model.Regression) float64 {
	return float64(3*law.Bytes()) + float64(1024*float64(law.N)) + 64<<20
}
