package linkage

import (
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
)

const (
	shortlist = 8 // candidates kept for each row, beside its anchor
	width     = shortlist + 1
	narrow    = 10 // columns of Y, at most, of a narrow file
	tileRows  = 24 // rows of Y scored at once
	lanes     = 8  // shares of the work; fixed, so that sums do not depend on Jobs
	// reluctance keeps a row of X on shortlists though its anchor seems to hold it.
	reluctance = 1e-3
)

// A graph holds the few pairs that matter, with weights proportional to prior
// times likelihood. Row i of Y has the edges [i·width, (i+1)·width), of which
// the first is its anchor. Unused edges have partner -1 and weight 0.
type graph struct {
	partner []int
	weight  []float64
	stay    []float64 // the part of each anchor's weight that is for staying put
	alone   []float64 // the weight of a row of Y having no partner
	yRest   []float64 // alone, plus the weight of all partners off the shortlist
	xRest   []float64
}

// A prior is the expected number of rows of each kind. Given those numbers,
// all matchings are equally likely.
type prior struct{ stayed, broken, moved, xAlone, yAlone float64 }

// newPrior counts from the pairs that stay and the rows of Y left alone.
func (s *solver) newPrior(a *anchor, stayed, alone float64) prior {
	nx, ny := float64(s.X.Rows), float64(s.Y.Rows)
	shorter := min(nx, ny)
	// Without a cap, a model that is still poor would give up on every row.
	unmatched := clamp(alone-(ny-shorter), 0, shorter/50)
	return prior{
		stayed: stayed + 0.5, broken: float64(matched(a.partner)) - stayed + 0.5,
		moved:  max(shorter-stayed-unmatched, 0) + 0.5,
		xAlone: nx - shorter + unmatched + 0.2, yAlone: ny - shorter + unmatched + 0.2,
	}
}

func matched(partner []int) int {
	count := 0
	for _, j := range partner {
		if j >= 0 {
			count++
		}
	}
	return count
}

// A scan scores every allowed pair once, a tile at a time.
type scan struct {
	graph
	model     *model
	anchor    pairing
	prior     prior
	available []float64 // by row of X: how free it is, as a message of belief propagation
	floor     float64
	decay     decay
}

// candidates builds the graph. The anchor's weights say which rows are free.
func (s *solver) candidates(m *model, a pairing, p prior) (graph, error) {
	ny, nx := s.Y.Rows, s.X.Rows
	free := math.Sqrt(p.moved) / (p.moved + p.xAlone)
	c := &scan{model: m, anchor: a, prior: p, available: filled(nx, free), floor: reluctance * free, decay: newDecay(m.noise.power),
		graph: graph{filled(ny*width, -1), make([]float64, ny*width), make([]float64, ny), filled(ny, 1.0), filled(ny, 1.0),
			filled(nx, p.xAlone/math.Sqrt(p.moved))}}
	for i, j := range a.partner {
		if j >= 0 {
			c.available[j] *= 1 - a.weight[i]
		}
	}
	views := make([]blockView, len(s.blocks))
	for b, rows := range s.blocks {
		if len(rows.x) == nx {
			views[b] = blockView{m.fitted.Block(0, 0, m.fitted.Rows, nx), m.x.Block(0, 0, m.x.Rows, nx)}
		} else {
			views[b] = blockView{gather(m.fitted, rows.x, unscaled), gather(m.x, rows.x, unscaled)}
		}
	}
	var group errgroup.Group
	group.SetLimit(s.Jobs)
	workers := make(chan *worker, min(s.Jobs, lanes))
	for range cap(workers) {
		workers <- &worker{Multiplier: matrix.NewMultiplier(isa.Default())}
	}
	rests := make([][]float64, lanes)
	for lane := range rests {
		rests[lane] = make([]float64, nx)
		group.Go(func() error {
			w, tile := <-workers, 0
			defer func() { workers <- w }()
			for b, rows := range s.blocks {
				for ys := range slices.Chunk(rows.y, tileRows) {
					if tile++; tile%lanes == lane && s.ctx.Err() == nil {
						c.tile(w, ys, rows.x, views[b], rests[lane])
					}
				}
			}
			return s.ctx.Err()
		})
	}
	err := group.Wait()
	for _, rest := range rests {
		for j, v := range rest {
			c.xRest[j] += v
		}
	}
	return c.graph, err
}

// A blockView is the model's vectors for one block's rows of X.
type blockView struct{ fitted, x matrix.Dense }

type worker struct {
	*matrix.Multiplier
	yf, ef, h matrix.Dense
}

func (c *scan) tile(w *worker, ys, xs []int, view blockView, xRest []float64) {
	m, omitted := c.model, make([]int, len(ys))
	for k, i := range ys {
		omitted[k] = m.partner[i]
	}
	multiply := func(to *matrix.Dense, x, y matrix.Dense) {
		to.Resize(len(xs), len(ys))
		w.Mul(*to, x.T(), y.N())
	}
	multiply(&w.yf, view.fitted, gather(m.y, ys, unscaled))
	multiply(&w.ef, view.fitted, gather(m.residual, ys, unscaled))
	multiply(&w.h, view.x, gather(m.x, omitted, unscaled))
	for k, i := range ys {
		distances, ef, h, o := w.yf.Col(k), w.ef.Col(k), w.h.Col(k), m.rows[i]
		nearest, second := math.Inf(1), math.Inf(1)
		for t, j := range xs {
			d := o.distance(distances[t], ef[t], m.fittedSize[j], h[t])
			if distances[t] = d; d < second {
				nearest, second = min(d, nearest), max(d, nearest)
			}
		}
		c.row(i, xs, distances, nearest, second, h, xRest)
	}
}

// row fills in the edges of row i, in units of its nearest candidate's weight.
func (c *scan) row(i int, xs []int, distances []float64, nearest, second float64, likelihood, xRest []float64) {
	noise, p, own := c.model.noise, c.prior, c.anchor.partner[i]
	var best [shortlist]int
	var ranks [shortlist]float64
	count, ownAt, unit := 0, -1, 1/(noise.spread+nearest)
	for t, j := range xs {
		likelihood[t] = c.decay.at((noise.spread + distances[t]) * unit)
		rank := likelihood[t] * (c.available[j] + c.floor)
		if j == own {
			ownAt = t
		} else if rank > ranks[shortlist-1] {
			k := min(count, shortlist-1)
			for ; k > 0 && ranks[k-1] < rank; k-- {
				best[k], ranks[k] = best[k-1], ranks[k-1]
			}
			best[k], ranks[k], count = t, rank, min(count+1, shortlist)
		}
	}
	// A move is likelier where there are fewer places to go.
	crowding, peak := float64(len(xs))/float64(len(c.xRest)), noise.logDensity(nearest)
	elsewhere := -c.model.logRatio(i, nearest)
	if c.model.y.Rows > narrow && len(xs) > 100 {
		// A row that fits badly still has a partner if one candidate stands out.
		elsewhere = min(elsewhere, noise.logDensity(second)-peak)
	}
	c.alone[i] = p.yAlone / math.Sqrt(p.moved) * crowding * odds(elsewhere)
	link := func(slot, t int) {
		c.partner[i*width+slot], c.weight[i*width+slot] = xs[t], odds(noise.logDensity(distances[t])-peak)
		likelihood[t] = 0
	}
	if ownAt >= 0 {
		link(0, ownAt)
		c.stay[i] = c.weight[i*width] * crowding * p.stayed * (p.moved + p.xAlone) * (p.moved + p.yAlone) / (p.moved * p.broken)
		c.weight[i*width] += c.stay[i]
	}
	for k, t := range best[:count] {
		link(k+1, t)
	}
	rest := 0.0
	for t, j := range xs {
		rest += likelihood[t] * c.available[j]
	}
	c.yRest[i] = c.alone[i] + rest
	offer := (1 - c.anchor.weight[i]) / (c.yRest[i] + sum(ranks[:]))
	for t, j := range xs {
		xRest[j] += likelihood[t] * offer
	}
}

// A decay tabulates v^-power for v ≥ 1 by the leading bits of v. It serves to
// rank candidates and to sum the unlikely ones, where a few per cent is close enough.
type decay []float64

const (
	decayShift = 52 - 9
	decayStart = 0x3ff << 9 // the leading bits of 1
)

func newDecay(power float64) decay {
	table := decay{1} // rounding may leave the nearest candidate just under 1
	for k := uint64(decayStart); table[len(table)-1] > 1e-25; k++ {
		table = append(table, math.Exp(-power*math.Log(math.Float64frombits(k<<decayShift|1<<(decayShift-1)))))
	}
	return table
}

func (d decay) at(v float64) float64 {
	if k := math.Float64bits(v)>>decayShift - (decayStart - 1); k < uint64(len(d)) {
		return d[k]
	}
	return 0
}
