package linkage

import (
	"math"
	"slices"

	"phaselab/internal/numeric/matrix"
	"phaselab/internal/numeric/vector"
)

const (
	shortlist       = 8 // candidates kept for each row, beside its baseline partner; the rest are summed
	width           = shortlist + 1
	leastVacancy    = 1e-3 // keeps a row of X on shortlists though another row seems to hold it
	mostAlone       = 0.02 // caps the share of rows expected to have no partner, or a poor model would give up on all
	mostPasses      = 60   // of belief propagation
	beliefTolerance = 1e-3 // which stops once no belief changes by more
)

// A graph holds the few pairs that matter, with weights proportional to prior times likelihood. Row i of Y has the edges [i·width,
// (i+1)·width), of which the first is its baseline pair. Unused edges have partner -1 and weight 0.
type graph struct {
	partner  []int
	weight   []float64
	model    *model
	profiles []profile
	inWindow window
	// By row of Y, the weights of staying put (part of its first edge), of doing so as an outlier, and of having no partner.
	stay, outlier, alone []float64
	yRest, xRest         []float64 // alone, plus the weight of all partners off the shortlist

	// The posterior probabilities of each edge, and of each row of Y staying put or having no partner.
	belief, stayed, unmatched []float64
}

// A prior is the expected number of rows of each kind. Given those numbers, all matchings are equally likely.
type prior struct{ stayed, broken, moved, xAlone, yAlone float64 }

// newPrior counts from the pairs that stay and the rows of Y left alone. Half a row keeps each count off zero.
func (s *solver) newPrior(b *baseline, stayed, alone float64) prior {
	nx, ny := float64(s.X.Rows), float64(s.Y.Rows)
	shorter := min(nx, ny)
	rows, _ := paired(b.partner)
	unmatched := clamp(alone-(ny-shorter), 0, shorter*mostAlone)
	return prior{
		stayed: stayed + 0.5, broken: float64(len(rows)) - stayed + 0.5, moved: max(shorter-stayed-unmatched, 0) + 0.5,
		xAlone: nx - shorter + unmatched + 0.5, yAlone: ny - shorter + unmatched + 0.5,
	}
}

// stayOdds is how much likelier a row is to stay than to move to one given row of X, in a file that is one block.
func (p prior) stayOdds() float64 {
	return p.stayed * (p.moved + p.xAlone) * (p.moved + p.yAlone) / (p.moved * p.broken)
}

// newGraph shortlists candidates and finds their beliefs. The weights of held say which rows of X are vacant.
func (s *solver) newGraph(m *model, held pairing, p prior) *graph {
	ny, nx := s.Y.Rows, s.X.Rows
	g := &graph{partner: filled(ny*width, -1), weight: make([]float64, ny*width), stay: make([]float64, ny), outlier: make([]float64, ny),
		alone: filled(ny, 1.0), yRest: filled(ny, 1.0), xRest: filled(nx, p.xAlone/math.Sqrt(p.moved))}
	vacant := math.Sqrt(p.moved) / (p.moved + p.xAlone) // the message from a row of X that nobody holds
	vacancy, xRests := filled(nx, vacant), matrix.New(nx, lanes)
	for i, j := range held.partner {
		if j >= 0 {
			vacancy[j] *= 1 - held.weight[i]
		}
	}
	tiles, inWindow := s.windows(m)
	g.model, g.inWindow = m, inWindow
	g.profiles = s.sweep(m, tiles, func(r *scoredRow) {
		i, own := r.i, held.partner[r.i]
		relative := func(distance float64) float64 { return odds(m.noise.logDensity(distance) - r.logPeak) }
		// A move is likelier where there are fewer places to go, so both of these grow with the block.
		places := float64(len(s.choices[i]))
		// Where Y has more spare rows than outliers, one that fits no row of X is not made to take the least bad.
		elsewhere := max(math.Exp(r.logTotal-r.logPeak)/places, indicator(float64(ny-nx) > outlierShare*float64(ny))*odds(-m.rows[i].logBase-r.logPeak))
		g.alone[i] = p.yAlone / math.Sqrt(p.moved) * places / float64(nx) * elsewhere
		if own >= 0 {
			likelihood, prior := relative(m.distance(i, own)), p.stayOdds()*places/float64(nx)
			g.outlier[i] = prior * outlierShare * elsewhere
			g.stay[i] = prior*(1-outlierShare)*likelihood + g.outlier[i]
			g.partner[i*width], g.weight[i*width] = own, g.stay[i]+likelihood
		}
		r.dropUnlikely()
		listed, rest := 0.0, 0.0
		for k, t := range r.shortlist(own, vacancy, leastVacancy*vacant) {
			g.partner[i*width+1+k], g.weight[i*width+1+k] = r.xs[t], relative(r.distances[t])
			listed += r.likelihood[t] * (vacancy[r.xs[t]] + leastVacancy*vacant)
			r.likelihood[t] = 0
		}
		for t, j := range r.xs {
			rest += r.likelihood[t] * vacancy[j]
		}
		g.yRest[i] = g.alone[i] + rest
		offer, xRest := (1-held.weight[i])/(g.yRest[i]+listed), xRests.Col(r.lane)
		for t, j := range r.xs {
			xRest[j] += r.likelihood[t] * offer
		}
	})
	for lane := range lanes {
		vector.AddScaled(g.xRest, 1, xRests.Col(lane))
	}
	g.propagate()
	return g
}

// shortlist returns the places in r.xs of the likeliest new partners, and zeroes the likelihood of the own one.
func (r *scoredRow) shortlist(own int, vacancy []float64, floor float64) []int {
	var best [shortlist]int
	var ranks [shortlist]float64
	count := 0
	for t, j := range r.xs {
		if j == own {
			r.likelihood[t] = 0
		}
		if rank := r.likelihood[t] * (vacancy[j] + floor); rank > ranks[shortlist-1] {
			k := min(count, shortlist-1)
			for ; k > 0 && ranks[k-1] < rank; k-- {
				best[k], ranks[k] = best[k-1], ranks[k-1]
			}
			best[k], ranks[k], count = t, rank, min(count+1, shortlist)
		}
	}
	return best[:count]
}

// A tally sums positive terms so that any one can be taken out again without cancellation.
type tally struct{ largest, others float64 }

func (t *tally) add(v float64) { t.largest, t.others = max(t.largest, v), t.others+min(t.largest, v) }

func (t tally) without(v float64) float64 {
	if v == t.largest {
		return t.others
	}
	return t.largest - v + t.others
}

// propagate runs belief propagation for a matching.
func (g *graph) propagate() {
	n, mostClaim := len(g.stay), odds(mostNats)
	g.belief, g.stayed, g.unmatched = make([]float64, n*width), make([]float64, n), make([]float64, n)
	claim, columns := make([]float64, n*width), make([]tally, len(g.xRest))
	for pass, change := 0, 1.0; pass < mostPasses && change > beliefTolerance; pass++ {
		for j, rest := range g.xRest {
			columns[j] = tally{largest: rest}
		}
		for e, j := range g.partner {
			if j >= 0 {
				columns[j].add(claim[e])
			}
		}
		change = 0
		for i := range n {
			var offers [width]float64
			row := tally{largest: g.yRest[i]}
			for k, j := range g.partner[i*width:][:width] {
				if j >= 0 {
					offers[k] = g.weight[i*width+k] / columns[j].without(claim[i*width+k])
					row.add(offers[k])
				}
			}
			unit := 1 / (row.largest + row.others)
			for k, offer := range offers {
				e := i*width + k
				claim[e] = min(g.weight[e]/row.without(offer), mostClaim)
				change = max(change, math.Abs(offer*unit-g.belief[e]))
				g.belief[e] = offer * unit
			}
			g.stayed[i], g.unmatched[i] = g.belief[i*width]*g.stay[i]/(g.weight[i*width]+tiny), g.alone[i]*unit
		}
	}
}

// edge returns the weight and belief of a pair, or zeros if it is not in the graph.
func (g *graph) edge(i, j int) (weight, belief float64) {
	if k := slices.Index(g.partner[i*width:][:width], j); j >= 0 && k >= 0 {
		return g.weight[i*width+k], g.belief[i*width+k]
	}
	return 0, 0
}

// training returns the pairs for the next fit. A new partner was picked for
// fitting well, so its probability is squared: guesses then count for little.
func (g *graph) training() pairing {
	p := pairing{make([]int, len(g.stay)), make([]float64, len(g.stay))}
	for i := range p.partner {
		p.partner[i], p.weight[i] = g.partner[i*width], g.belief[i*width]*(1-g.outlier[i]/(g.weight[i*width]+tiny))
		for e := i*width + 1; e < (i+1)*width; e++ {
			if w := g.belief[e] * g.belief[e]; w > p.weight[i] {
				p.partner[i], p.weight[i] = g.partner[e], w
			}
		}
	}
	return p
}

// probabilities returns the probability of each pair of a matching. Belief propagation
// is too sure of itself on short cycles, so swaps are also counted directly.
func (g *graph) probabilities(partner []int) []float64 {
	probability, holder := make([]float64, len(partner)), holders(partner, len(g.xRest))
	for i, j := range partner {
		own, belief := g.edge(i, j)
		against := 0.0
		for e := i * width; e < (i+1)*width && belief > 0; e++ {
			if other := g.partner[e]; other >= 0 && other != j && holder[other] >= 0 {
				back, _ := g.edge(holder[other], j)
				held, _ := g.edge(holder[other], other)
				against += g.weight[e] / own * back / max(held, odds(-mostNats))
			}
		}
		probability[i] = min(belief, 1/(1+against))
	}
	return probability
}
