package cycles

import (
	"math"
	"slices"

	"phaselab/stages/shuffled/rare"
)

// A fresh row makes a cycle that comes first by closing a walk among the bad cycle's rows.

// drawnRows returns how many fresh rows to draw, or 0 if saddlepoints will do. With few rows or columns, a row
// that closes one walk often closes another, which the product of saddlepoints would count twice.
func (f flat) drawnRows(n int) int {
	const fewRows, fewEntries = 20, 120
	if n <= fewRows || n*f.m <= fewEntries {
		return max(n, fewRows)
	}
	return 0
}

// A threat is what fresh rows do to a bad cycle.
type threat interface {
	// sparedBy returns the chance that none of so many fresh rows makes a cycle that comes before it.
	sparedBy(rows float64) float64
}

// A harmless is the chance that one row does not.
type harmless float64

func (h harmless) sparedBy(rows float64) float64 { return math.Pow(float64(h), rows) }

// A tally is how many of some drawn rows did.
type tally struct{ drawn, harmful int }

// sparedBy has no bias: it is the share of the subsets of the drawn rows that are harmless.
func (t tally) sparedBy(rows float64) float64 {
	share := 1.0
	for i := range t.harmful {
		share *= max(0, 1-rows/float64(t.drawn-i))
	}
	return share
}

// detour returns what it adds to the cost to go from y to s through the row (viaS, viaY).
func detour(y, viaS, viaY, s []float64) (cost float64) {
	for d := range y {
		cost += (viaY[d] - y[d]) * (viaS[d] - s[d])
	}
	return cost
}

// An opening is a walk from s to y, which a fresh row closes if its detour costs less than limit.
type opening struct {
	y, s  []float64
	limit float64
}

func (c *badCycle) setOpenings() {
	c.openings = c.openings[:0]
	for i, s := range c.s {
		for j, spare := range c.walks.Open.Col(i) {
			if y := c.y[j]; !math.IsInf(spare, -1) {
				c.openings = append(c.openings, opening{y, s, spare + (squaredDistance(y, c.s[j])-squaredDistance(y, s))/2})
			}
		}
	}
}

// saddlepointThreat takes the walks as independent.
func (c *badCycle) saddlepointThreat() threat {
	c.setOpenings()
	spared := 1.0
	for _, o := range c.openings {
		spared *= 1 - c.detourBelow(o.y, o.s, o.limit)
	}
	return harmless(spared)
}

// drawnThreat tries so many fresh rows.
func (c *badCycle) drawnThreat(rows int, normals []float64) threat {
	c.setOpenings()
	freshS, freshY := c.fresh[0], c.fresh[1]
	closes := func(o opening) bool { return detour(o.y, freshS, freshY, o.s) < o.limit }
	each, spread, t := len(normals)/(2*rows), math.Sqrt(c.snr), tally{drawn: rows}
	for row := range rows {
		rare.Bartlett(freshS, c.m, 2*c.k, normals[2*row*each:])
		rare.Bartlett(freshY, c.m, 2*c.k+1, normals[(2*row+1)*each:])
		for d := range freshS {
			freshS[d] *= spread
			freshY[d] += freshS[d]
		}
		if slices.ContainsFunc(c.openings, closes) {
			t.harmful++
		}
	}
	return t
}
