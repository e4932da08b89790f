package stages

import "phaselab/internal/fault"

// A Profile says how much work stands behind each number.
type Profile struct {
	Name string
	// Rough marks a profile that is too small to confirm anything.
	Rough bool

	// The first paper's tables and figures. Most of its checks scale with these too.
	oracleTrials   int
	oracleSearches int
	reuseTrials    bool // whether searches over the snr draw from one pool
	movedSearches  int
	movedStep      int // trials in a step of a search over h
	curveTrials    int // at each point of a recovery curve
	curveShard     int

	// Its message passing.
	passingTrials   int // at each snr
	populationBatch int // generations in each batch of population dynamics

	// The second paper.
	fitTrials      int // at each point of a double-descent curve
	identityTrials int // draws from each surrogate design; its other checks scale with it
	discrepancy    discrepancyEffort
}

// The profile and seed of the committed results.
const (
	DefaultProfile = "default"
	DefaultSeed    = 1
)

// stepTrials is the paper's number of trials in a step of Algorithm 1.
const stepTrials = 100

var profiles = []Profile{
	{
		Name: "quick", Rough: true,
		oracleTrials: 250, oracleSearches: 100, reuseTrials: true,
		movedSearches: 2, movedStep: 25,
		curveTrials: 5, curveShard: 5,
		passingTrials: 20, populationBatch: 3,
		fitTrials: 55, identityTrials: 5000, discrepancy: quickDiscrepancy,
	},
	{
		Name:         DefaultProfile,
		oracleTrials: 5000, oracleSearches: 1000, reuseTrials: true,
		movedSearches: 5, movedStep: stepTrials,
		curveTrials: 100, curveShard: 100,
		passingTrials: 300, populationBatch: 40,
		fitTrials: 600, identityTrials: 100_000, discrepancy: defaultDiscrepancy,
	},
	{
		Name:         "paper",
		oracleTrials: 24_000, oracleSearches: 20,
		movedSearches: 20, movedStep: stepTrials,
		curveTrials: 500, curveShard: 100,
		passingTrials: 1200, populationBatch: 160,
		fitTrials: 2400, identityTrials: 400_000, discrepancy: paperDiscrepancy,
	},
}

// ProfileNamed looks up a profile.
func ProfileNamed(name string) (Profile, error) {
	for _, profile := range profiles {
		if profile.Name == name {
			return profile, nil
		}
	}
	return Profile{}, fault.Input("profile is %q; it must be quick, default or paper", name)
}
