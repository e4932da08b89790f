package rare

import "math"

// A Secant looks for the root of a falling function that is costly, and may have small jumps.
type Secant struct {
	X, Slope float64 // the guess, and the function's slope there
	Longest  float64 // the longest step
	Shortest float64 // a step below this ends the search,
	Near     float64 // if the function is within this of 0
	Steps    int     // the most to take
}

// Root moves X to the root and keeps Slope up to date. It reports false if it met no root.
func (s *Secant) Root(f func(float64) float64) bool {
	low, high := math.Inf(-1), math.Inf(1)
	y := f(s.X)
	for step := 0; ; step++ {
		x := s.X
		if y > 0 {
			low = x
		} else {
			high = x
		}
		s.Step(y)
		if s.X < low || s.X > high {
			s.X = (low + high) / 2
		}
		if math.Abs(s.X-x) < s.Shortest && math.Abs(y) < s.Near {
			return true
		}
		if step == s.Steps {
			return !math.IsInf(high-low, 0)
		}
		next := f(s.X)
		if slope := (next - y) / (s.X - x); slope < 0 {
			s.Slope = slope
		}
		y = next
	}
}

// Step moves X by Newton's rule, given the function's value there.
func (s *Secant) Step(y float64) { s.X += min(s.Longest, max(-s.Longest, -y/s.Slope)) }
