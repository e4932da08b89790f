package experiment

import "phaselab/internal/fault"

// A Profile says how much work stands behind each number. What that means is each paper's to say.
type Profile string

// The profiles.
const (
	Quick   Profile = "quick" // too small to confirm anything
	Default Profile = "default"
	Paper   Profile = "paper" // the paper's protocol to the letter
)

// DefaultSeed is the seed of a run that names none.
const DefaultSeed = 1

// Check refuses an unknown profile.
func (p Profile) Check() error {
	if p != Quick && p != Default && p != Paper {
		return fault.Input("profile is %q; it must be quick, default or paper", p)
	}
	return nil
}

// Rough reports whether the profile is too small to confirm anything.
func (p Profile) Rough() bool { return p == Quick }

// ByProfile is a count of trials, or anything else that depends on the profile.
type ByProfile[T any] struct{ Quick, Default, Paper T }

// In returns the value for a profile.
func (b ByProfile[T]) In(p Profile) T {
	switch p {
	case Quick:
		return b.Quick
	case Paper:
		return b.Paper
	default:
		return b.Default
	}
}
