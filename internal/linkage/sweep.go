package linkage

import (
	"math"
	"slices"
	"sort"
	"sync"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
)

const (
	tileRows    = 24   // rows of Y scored at once
	lanes       = 8    // shares of the work; fixed, so that sums do not depend on Jobs
	windowsFrom = 4096 // rows of X from which distant pairs are skipped
	windowReach = 5    // in standard deviations of the noise
)

// A tile is a few rows of Y, the rows of X to score them against, and the model's vectors for those.
type tile struct {
	block
	fitted, leverage matrix.Dense
}

// sampled sets each row of Y against at most so many evenly spaced rows of its block.
func sampled(m *model, blocks []block, most int) []tile {
	var tiles []tile
	for _, b := range blocks {
		xs := make([]int, min(most, len(b.x)))
		for k := range xs {
			xs[k] = b.x[(2*k+1)*len(b.x)/(2*len(xs))]
		}
		fitted, x := pick(m.fitted, xs), pick(m.x, xs)
		for ys := range slices.Chunk(b.y, tileRows) {
			tiles = append(tiles, tile{block{xs, ys}, fitted, x})
		}
	}
	return tiles
}

// windows sets each row of Y against all rows of its block that could be its partner.
// In a large file, those lie near it along the axis on which the predictions vary most.
func (s *solver) windows(m *model) []tile {
	if s.X.Rows < windowsFrom {
		return sampled(m, s.blocks, windowsFrom)
	}
	var tiles []tile
	axis := s.principalAxes(s.product(m.fitted.N(), m.fitted.T()), 1)
	yKey, xKey := s.product(m.y.T(), axis.N()).Data, s.product(m.fitted.T(), axis.N()).Data
	reach := windowReach * math.Sqrt(m.noise.typical/float64(m.y.Rows))
	for _, b := range s.blocks {
		xs := sortedBy(b.x, xKey)
		place := func(key float64) int { return sort.Search(len(xs), func(k int) bool { return xKey[xs[k]] >= key }) }
		fitted, x := pick(m.fitted, xs), pick(m.x, xs)
		for ys := range slices.Chunk(sortedBy(b.y, yKey), tileRows) {
			from, to := max(place(yKey[ys[0]]-reach)-shortlist, 0), min(place(yKey[ys[len(ys)-1]]+reach)+shortlist, len(xs))
			tiles = append(tiles, tile{block{xs[from:to], ys}, fitted.Block(0, from, fitted.Rows, to-from), x.Block(0, from, x.Rows, to-from)})
		}
	}
	return tiles
}

// A profile sums up how one row of Y fits the rows of X.
type profile struct {
	best, second int     // the rows that fit best; second is -1 if there is but one
	logTotal     float64 // of the noise's density, summed over the rows
}

// A scoredRow is one row of Y against the rows of its tile. Its slices are scratch.
type scoredRow struct {
	profile
	lane, i               int
	xs                    []int
	distances, likelihood []float64 // the likelihood is relative to the best row's
	logPeak               float64   // the log density beside the best row
}

// sweep scores the tiles and shows each row to visit. Rows of different lanes are visited concurrently.
func (s *solver) sweep(m *model, tiles []tile, visit func(*scoredRow)) []profile {
	profiles := filled(s.Y.Rows, profile{best: -1, second: -1})
	if s.powers[m.noise.power] == nil {
		s.powers[m.noise.power] = newPowerTable(m.noise.power)
	}
	var group sync.WaitGroup
	for job := range min(s.Jobs, lanes) {
		group.Go(func() {
			w := matrix.NewMultiplier(isa.Default())
			var yf, ef, h matrix.Dense
			multiply := func(to *matrix.Dense, x, y matrix.Dense) {
				to.Resize(x.Cols, y.Cols)
				w.Mul(*to, x.T(), y.N())
			}
			for k, t := range tiles {
				if k%lanes%s.Jobs != job || s.ctx.Err() != nil {
					continue
				}
				omitted := make([]int, len(t.y))
				for c, i := range t.y {
					omitted[c] = m.partner[i]
				}
				multiply(&yf, t.fitted, pick(m.y, t.y))
				multiply(&ef, t.fitted, pick(m.residual, t.y))
				multiply(&h, t.leverage, pick(m.x, omitted))
				r := scoredRow{lane: k % lanes, xs: t.x}
				for c, i := range t.y {
					r.i, r.distances, r.likelihood = i, yf.Col(c), h.Col(c)
					r.score(m, ef.Col(c), s.powers[m.noise.power])
					profiles[i] = r.profile
					visit(&r)
				}
			}
		})
	}
	group.Wait()
	must(s.ctx.Err())
	return profiles
}

// score turns the products in r's slices into distances and likelihoods.
func (r *scoredRow) score(m *model, ef []float64, powers powerTable) {
	o, nearest, next, total := m.rows[r.i], math.Inf(1), math.Inf(1), 0.0
	own := m.partner[r.i]
	r.best, r.second = -1, -1
	for t, j := range r.xs {
		d := o.distance(r.distances[t], ef[t], m.fittedSize[j], r.likelihood[t]*m.inflation[j]*indicator(j != own))
		r.distances[t] = d
		if d < nearest || t == 0 {
			nearest, next, r.best, r.second = d, nearest, j, r.best
		} else if d < next {
			next, r.second = d, j
		}
	}
	unit := 1 / (m.noise.spread + nearest)
	for t, d := range r.distances {
		r.likelihood[t] = powers.at((m.noise.spread + d) * unit)
		total += r.likelihood[t]
	}
	r.logPeak = m.noise.logDensity(nearest)
	r.logTotal = r.logPeak + math.Log(total)
}

// A powerTable holds v^-power for v ≥ 1 by the leading bits of v. It serves to
// rank and sum candidates, where a few per cent is close enough.
type powerTable []float64

const (
	tableBits  = 9 // of the mantissa
	tableShift = 52 - tableBits
	tableStart = 0x3ff << tableBits // the leading bits of 1
	tableEnd   = 1e-20              // smaller powers count as 0
)

func newPowerTable(power float64) powerTable {
	table := powerTable{1} // rounding may leave the nearest candidate just under 1
	for k := uint64(tableStart); table[len(table)-1] > tableEnd; k++ {
		table = append(table, math.Exp(-power*math.Log(math.Float64frombits(k<<tableShift|1<<(tableShift-1)))))
	}
	return table
}

func (t powerTable) at(v float64) float64 {
	if k := math.Float64bits(v)>>tableShift - (tableStart - 1); k < uint64(len(t)) {
		return t[k]
	}
	return 0
}
