package cycles

import "math"

// A fresh row can improve a cycle in 2k ways: by joining it between two rows, or by taking the place of one.

// drawnRows is the largest n at which fresh rows are drawn. With few rows, one that improves
// the cycle in one way often does in another, which the product of saddlepoints would count twice.
const drawnRows = 20

// detour returns what it adds to the cost to go from y to s through the row (viaS, viaY).
func detour(y, viaS, viaY, s []float64) (cost float64) {
	for d := range y {
		cost += (viaY[d] - y[d]) * (viaS[d] - s[d])
	}
	return cost
}

func (c *badCycle) setLimits() {
	for i, y := range c.y {
		next := (i + 1) % c.k
		c.limits[next] = detour(y, c.s[next], c.y[next], c.s[(i+2)%c.k])
	}
}

// unbeatenBy returns the chance that none of so many fresh rows improves the cycle, taking the ways as independent.
func (c *badCycle) unbeatenBy(rows int) float64 {
	c.setLimits()
	spared := 1.0
	for i, y := range c.y {
		next := (i + 1) % c.k
		spared *= (1 - c.detourBelow(y, c.s[next], 0)) * (1 - c.detourBelow(y, c.s[(i+2)%c.k], c.limits[next]))
	}
	return math.Pow(spared, float64(rows))
}

// unbeatenByDrawn estimates the same chance without bias, as the share of the subsets of drawnRows rows that are harmless.
func (c *badCycle) unbeatenByDrawn(rows int, normals []float64) float64 {
	c.setLimits()
	freshS, freshY := c.fresh[0], c.fresh[1]
	each, spread, share, left := len(normals)/(2*drawnRows), math.Sqrt(c.snr), 1.0, drawnRows
	for row := range drawnRows {
		c.bartlett(freshS, 2*c.k, normals[2*row*each:])
		c.bartlett(freshY, 2*c.k+1, normals[(2*row+1)*each:])
		for d := range freshS {
			freshS[d] *= spread
			freshY[d] += freshS[d]
		}
		for i, y := range c.y {
			next := (i + 1) % c.k
			if detour(y, freshS, freshY, c.s[next]) < 0 || detour(y, freshS, freshY, c.s[(i+2)%c.k]) < c.limits[next] {
				share, left = share*float64(max(0, left-rows))/float64(left), left-1
				break
			}
		}
	}
	return share
}
