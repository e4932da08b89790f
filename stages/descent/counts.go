package descent

import "phaselab/pipeline/experiment"

type counts = experiment.ByProfile[int]

// The trials behind each number.
var (
	riskTrials        = counts{Quick: 55, Default: 600, Paper: 2400} // at each point of a curve of the MSE
	surrogateTrials   = counts{Quick: 5000, Default: 100_000, Paper: 400_000}
	weightedTrials    = counts{Quick: 50_000, Default: 1_000_000, Paper: 4_000_000} // of the surrogate design by its definition
	determinantTrials = counts{Quick: 20_000, Default: 400_000, Paper: 1_600_000}
	// At the smallest d. They halve as d doubles, since a trial grows dearer and less noisy.
	universalityTrials = counts{Quick: 80, Default: 2000, Paper: 8000}
)

// The work on a discrepancy.
var (
	bootstrapBatches    = counts{Quick: 4, Default: 32, Paper: 32}
	discrepancyTrialCap = counts{Quick: 32, Default: 200_000, Paper: 1 << 25}
	// Trials are cheap at small d, which is where they are skewed, and where a band from a few of them would mislead.
	// So the first round has about the same cost at every d: this many columns of X, where those are cheap.
	firstRoundColumns = counts{Quick: 4000, Default: 70_000, Paper: 210_000}
	// At large d a trial of the variance is nearly normal, and a few are enough. Each is then a batch of its own.
	fewestVarianceTrials = counts{Quick: 4, Default: 8, Paper: 32}
	// The saving is measured at this d, on so many trials of the paper's estimator.
	savingDimension = counts{Quick: 20, Default: 100, Paper: 100}
	savingTrials    = counts{Quick: 256, Default: 1024, Paper: 4096}
	// The paper's own estimator is run so many times at each bias point up to this d, and at each heavy-tailed variance point.
	protocolMaxD         = counts{Quick: 10, Default: 20, Paper: 20}
	protocolBiasRuns     = counts{Quick: 1, Default: 2, Paper: 8}
	protocolVarianceRuns = counts{Quick: 10, Default: 200, Paper: 1000}
)

const (
	maxFirstRound = 1 << 14
	// dearD is the d at which a column costs twice the least. The excess grows as d².
	dearD = 140
)
