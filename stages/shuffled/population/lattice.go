package population

import (
	"slices"

	"phaselab/pipeline/random"
)

// A law puts mass[i] on the lattice point first+i. A population is the law of a random member.
type law struct {
	first int
	mass  []float64
}

func (a law) end() int { return a.first + len(a.mass) }

func (a law) mean() float64 {
	var sum float64
	for i, p := range a.mass {
		sum += float64(p * float64(i))
	}
	return float64(a.first) + sum
}

func (a law) negated() law {
	mass := slices.Clone(a.mass)
	slices.Reverse(mass)
	return law{1 - a.end(), mass}
}

// plus returns the law of a sum of independent draws.
func (a law) plus(b law) law {
	mass := make([]float64, len(a.mass)+len(b.mass)-1)
	for i, p := range a.mass {
		shifted := mass[i:][:len(b.mass)]
		for j, q := range b.mass {
			shifted[j] += float64(p * q)
		}
	}
	return law{a.first + b.first, mass}
}

// trimmed drops from each end the points of at most the given mass.
func (a law) trimmed(negligible float64) law {
	for a.mass[0] <= negligible {
		a.first, a.mass = a.first+1, a.mass[1:]
	}
	for a.mass[len(a.mass)-1] <= negligible {
		a.mass = a.mass[:len(a.mass)-1]
	}
	return a
}

// survival returns the chance of a draw above each point of [first, end), which must not start after a does.
func (a law) survival(first, end int) []float64 {
	above, left := make([]float64, end-first), 1.0
	for i := range min(end, a.end()-1) - first {
		if at := first + i - a.first; at >= 0 {
			left = max(0, left-a.mass[at])
		}
		above[i] = left
	}
	return above
}

// fromSurvival undoes survival, in place.
func fromSurvival(first int, above []float64) law {
	before := 1.0
	for i, after := range above {
		above[i], before = before-after, after
	}
	return law{first, above}
}

// leastOf returns the law of the least of count independent draws.
func (a law) leastOf(count int) law {
	above := a.survival(a.first, a.end())
	for i, p := range above {
		above[i] = power(p, count)
	}
	return fromSurvival(a.first, above)
}

// lesser returns the law of the lesser of independent draws from a and b.
func (a law) lesser(b law) law {
	first, end := min(a.first, b.first), min(a.end(), b.end())
	above := a.survival(first, end)
	for i, p := range b.survival(first, end) {
		above[i] *= p
	}
	return fromSurvival(first, above)
}

// negativeChance returns the chance of a draw below 0. The point 0 stands for a cell, half of which counts.
func (a law) negativeChance() float64 {
	var sum float64
	for i, p := range a.mass {
		if at := a.first + i; at < 0 {
			sum += p
		} else if at == 0 {
			sum += float64(p / 2)
		}
	}
	return sum
}

// power is xᵏ with the same bits on every platform, unlike math.Pow.
func power(x float64, k int) float64 {
	result := 1.0
	for ; k > 0; k >>= 1 {
		if k&1 == 1 {
			result *= x
		}
		x *= x
	}
	return result
}

// A sampler draws populations of one size.
type sampler struct {
	generator random.Generator
	normals   []float64 // two for each member, and two more
}

// draw returns a population of independent draws from a. Running sums of exponentials, over
// their total, are sorted uniforms, so one pass inverts the distribution function for all.
func (s sampler) draw(key random.Key, a law) law {
	s.generator.Normal(key, s.normals)
	size := len(s.normals)/2 - 1
	sums, total := s.normals[:size+1], 0.0
	for i := range sums {
		u, v := s.normals[2*i], s.normals[2*i+1]
		total += float64(u*u) + float64(v*v)
		sums[i] = total
	}
	mass, waiting := make([]float64, len(a.mass)), sums[:size]
	for i, above := range a.survival(a.first, a.end()) {
		count, _ := slices.BinarySearch(waiting, total*(1-above))
		mass[i], waiting = float64(count)/float64(size), waiting[count:]
	}
	return law{a.first, mass}.trimmed(0)
}
