// Package script reads Unicode subscripts and superscripts, as in τₕ and 10⁻⁴, for
// renderers that must set them from ordinary letters.
package script

import "slices"

// A Level is a height relative to the baseline.
type Level int

// The levels.
const (
	Normal Level = iota
	Sub
	Super
)

var alphabets = []struct {
	level        Level
	small, plain []rune
}{
	{Sub, []rune("₀₁₂₃₄₅₆₇₈₉₊₋ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜₓ"), []rune("0123456789+−aehijklmnoprstx")},
	{Super, []rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿᵐᵏᵀᐟ"), []rune("0123456789+−nmkT/")},
}

// Base returns the ordinary character that r stands for, and its level.
func Base(r rune) (rune, Level) {
	if r > 0x7f {
		for _, alphabet := range alphabets {
			if i := slices.Index(alphabet.small, r); i >= 0 {
				return alphabet.plain[i], alphabet.level
			}
		}
	}
	return r, Normal
}

// A Run is a stretch of ordinary characters at one level.
type Run struct {
	Text  string
	Level Level
}

// Runs splits text where its level changes.
func Runs(text string) []Run {
	var runs []Run
	var stretch []rune
	for _, r := range text {
		base, level := Base(r)
		if len(runs) == 0 || runs[len(runs)-1].Level != level {
			endRun(runs, stretch)
			runs, stretch = append(runs, Run{Level: level}), stretch[:0]
		}
		stretch = append(stretch, base)
	}
	endRun(runs, stretch)
	return runs
}

func endRun(runs []Run, stretch []rune) {
	if len(runs) > 0 {
		runs[len(runs)-1].Text = string(stretch)
	}
}
