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
	// In such a file, a pair of less influence is not left out when its row is scored in bulk. That saves two
	// products in three, and shortens a rival's distance by about this share at most.
	slightInfluence = 0.02
)

// A tile is a few rows of Y, the rows of X to score them against, and the model's vectors for those.
type tile struct {
	block
	fitted, leverage matrix.Dense
	fittedSize       []float64
}

func newTile(m *model, xs []int) tile {
	fitted := pick(m.fitted, xs)
	return tile{block{x: xs}, fitted, pick(m.x, xs), squaredLengths(fitted)}
}

// part sets the given rows of Y against the tile's rows of X from from to to-1.
func (t tile) part(ys []int, from, to int) tile {
	columns := func(a matrix.Dense) matrix.Dense { return a.Block(0, from, a.Rows, to-from) }
	return tile{block{t.x[from:to], ys}, columns(t.fitted), columns(t.leverage), t.fittedSize[from:to]}
}

// sampled sets each row of Y against at most so many evenly spaced rows of its block.
func sampled(m *model, blocks []block, most int) []tile {
	var tiles []tile
	for _, b := range blocks {
		xs := make([]int, min(most, len(b.x)))
		for k := range xs {
			xs[k] = b.x[(2*k+1)*len(b.x)/(2*len(xs))]
		}
		whole := newTile(m, xs)
		for ys := range slices.Chunk(b.y, tileRows) {
			tiles = append(tiles, whole.part(ys, 0, len(xs)))
		}
	}
	return tiles
}

// A window reports whether row i of Y was scored against row j of X, which is in its block.
type window func(i, j int) bool

// windows sets each row of Y against all rows of its block that could be its partner.
// In a large file, those lie near it along the axis on which the predictions vary most.
func (s *solver) windows(m *model) ([]tile, window) {
	if s.X.Rows < windowsFrom {
		return sampled(m, s.blocks, windowsFrom), func(int, int) bool { return true }
	}
	var tiles []tile
	spans, rank := make([][2]int, s.Y.Rows), make([]int, s.X.Rows)
	axis := s.principalAxes(s.product(m.fitted.N(), m.fitted.T()), 1)
	yKey, xKey := s.product(m.y.T(), axis.N()).Data, s.product(m.fitted.T(), axis.N()).Data
	reach := windowReach * math.Sqrt(m.noise.typical/float64(m.y.Rows))
	for _, b := range s.blocks {
		xs := sortedBy(b.x, xKey)
		for k, j := range xs {
			rank[j] = k
		}
		place := func(key float64) int { return sort.Search(len(xs), func(k int) bool { return xKey[xs[k]] >= key }) }
		whole := newTile(m, xs)
		for ys := range slices.Chunk(sortedBy(b.y, yKey), tileRows) {
			from, to := max(place(yKey[ys[0]]-reach)-shortlist, 0), min(place(yKey[ys[len(ys)-1]]+reach)+shortlist, len(xs))
			tiles = append(tiles, whole.part(ys, from, to))
			for _, i := range ys {
				spans[i] = [2]int{from, to}
			}
		}
	}
	return tiles, func(i, j int) bool { return spans[i][0] <= rank[j] && rank[j] < spans[i][1] }
}

// sweep scores the tiles and shows each row to visit. Rows of different lanes are visited concurrently.
func (s *solver) sweep(m *model, tiles []tile, visit func(*scoredRow)) []profile {
	profiles := filled(s.Y.Rows, profile{best: -1, second: -1})
	if s.powers[m.noise.power] == nil {
		s.powers[m.noise.power] = newPowerTable(m.noise.power)
	}
	slight := slightInfluence * indicator(s.X.Rows >= windowsFrom)
	var group sync.WaitGroup
	for job := range min(s.Jobs, lanes) {
		group.Go(func() {
			w := scorer{model: m, slight: slight, powers: s.powers[m.noise.power], multiplier: matrix.NewMultiplier(isa.Default())}
			for k, t := range tiles {
				if k%lanes%s.Jobs == job && s.ctx.Err() == nil {
					w.score(t, func(r *scoredRow) {
						r.lane, profiles[r.i] = k%lanes, r.profile
						visit(r)
					})
				}
			}
		})
	}
	group.Wait()
	must(s.ctx.Err())
	return profiles
}
