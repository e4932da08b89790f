package measures

import "phaselab/pipeline/experiment"

// stepTrials is the paper's number of trials in a step of Algorithm 1.
const stepTrials = 100

// What a search may do in place of the profile's counts: see mayEconomise. Each gives a standard error that is no larger.
const (
	// rotatedTrials is the pool of a search over the snr whose trials share draws. Each number of turns divides rotatedShard, which divides it.
	rotatedTrials, rotatedShard = 6000, 250
	manyTurns, fewTurns         = 125, 50
	// Above this error level, the turns of a draw are too alike for that pool.
	highestRotatedLevel = 0.05
	// The staircases behind a search over h, and the trials of each.
	staircases, staircaseTrials = 4, 275
)

// How much work stands behind each measure.
var (
	// OracleTrials is the draws behind one oracle threshold or rate.
	OracleTrials = experiment.ByProfile[int]{Quick: 250, Default: 5000, Paper: 24_000}
	// oracleSearches is the runs of Algorithm 1 over the snr. But for the paper's profile, they share the OracleTrials.
	oracleSearches = experiment.ByProfile[int]{Quick: 100, Default: 1000, Paper: 20}

	// With B unknown: the runs of Algorithm 1, and the trials in each of their steps.
	blindSearches   = experiment.ByProfile[int]{Quick: 2, Default: 5, Paper: 20}
	blindStepTrials = experiment.ByProfile[int]{Quick: 25, Default: stepTrials, Paper: stepTrials}

	// rateTrials is the draws behind a rate with B unknown, or a point of a curve.
	rateTrials = experiment.ByProfile[int]{Quick: 5, Default: 100, Paper: 500}
	// largestShard bounds the trials computed beyond those asked for, since a shard is computed whole.
	largestShard = experiment.ByProfile[int]{Quick: 5, Default: 100, Paper: 100}
)
