package linkage

import (
	"math"
	"slices"

	"phaselab/internal/numeric/matrix"
)

// A profile sums up how one row of Y fits the rows of X.
type profile struct {
	best, second int     // the rows that fit best; second is -1 if there is but one
	logTotal     float64 // of the noise's density, summed over the rows
	logOthers    float64 // the same without the best
}

// A scoredRow is one row of Y against the rows of its tile. Its slices are scratch.
type scoredRow struct {
	profile
	lane, i               int
	xs, spare             []int
	distances, likelihood []float64 // the likelihood is relative to logPeak
	logPeak               float64   // the log density beside the best row, or a little more
}

// A scorer is what one goroutine needs to score tiles.
type scorer struct {
	*model
	slight            float64 // the influence that is ignored
	powers            powerTable
	multiplier        *matrix.Multiplier
	picked, yf, ef, h matrix.Dense
	row               scoredRow
}

// score shows each row of the tile to visit.
func (w *scorer) score(t tile, visit func(*scoredRow)) {
	var influential, omitted []int
	for _, i := range t.y {
		if w.rows[i].influence > w.slight {
			influential, omitted = append(influential, i), append(omitted, w.partner[i])
		}
	}
	w.multiply(&w.yf, t.fitted, w.y, t.y)
	w.multiply(&w.ef, t.fitted, w.residual, influential)
	w.multiply(&w.h, t.leverage, w.x, omitted)
	r := &w.row
	r.likelihood, r.spare = slices.Grow(r.likelihood[:0], len(t.x)), slices.Grow(r.spare, len(t.x))
	for c, i := range t.y {
		r.i, r.xs, r.distances, r.likelihood = i, t.x, w.yf.Col(c), r.likelihood[:len(t.x)]
		if place := slices.Index(influential, i); place >= 0 {
			o, own, ef, h := &w.rows[i], w.partner[i], w.ef.Col(place), w.h.Col(place)
			for k, j := range t.x {
				r.distances[k] = o.distance(r.distances[k], ef[k], t.fittedSize[k], h[k]*w.inflation[j]*indicator(j != own))
			}
		} else {
			plainDistances(r.distances, t.fittedSize, w.rows[i].yy)
		}
		w.sumUp(r)
		visit(r)
	}
}

// sumUp finds a row's likelihoods and profile from its distances.
func (w *scorer) sumUp(r *scoredRow) {
	best, second := twoLeast(r.distances)
	nearest, influence := r.distances[best], w.rows[r.i].influence
	r.best, r.second = r.xs[best], -1
	if second >= 0 {
		r.second = r.xs[second]
	}
	// Beside the row's own partner, or a double of it, a slight influence adds up over the coordinates.
	if influence <= w.slight && influence*float64(w.y.Rows) > w.slight && second >= 0 {
		r.distances[best], r.distances[second] = w.distance(r.i, r.best), w.distance(r.i, r.second)
		nearest = min(nearest, r.distances[best], r.distances[second])
	}
	total := w.powers.fill(r.likelihood, r.distances, w.noise.spread, nearest)
	others := total - r.likelihood[best]
	r.logPeak = w.noise.logDensity(nearest)
	r.logTotal, r.logOthers = r.logPeak+math.Log(total), r.logPeak+math.Log(others)
	if second >= 0 && others < jitter { // they are lost in rounding
		r.logOthers = w.noise.logDensity(r.distances[second])
	}
}

// multiply stores the products of the columns of a with the listed ones of b.
func (w *scorer) multiply(to *matrix.Dense, a, b matrix.Dense, list []int) {
	w.picked.Resize(b.Rows, len(list))
	for k, j := range list {
		copy(w.picked.Col(k), b.Col(j))
	}
	w.multiplier.SetProduct(to, a.T(), w.picked.N())
}

// plainDistances turns the products of y with some vectors into its squared distances from them.
func plainDistances(products, sizes []float64, yy float64) {
	for k, size := range sizes[:len(products)] {
		products[k] = math.Abs(yy - 2*products[k] + size)
	}
}

// twoLeast returns the places of the least value and the next, which is -1 if there is but one.
func twoLeast(values []float64) (first, second int) {
	first, second = 0, -1
	for k, next := 1, math.Inf(1); ; k++ {
		for k < len(values) && !(values[k] < next) { // a loop of its own, as nearly all values end here
			k++
		}
		if k == len(values) {
			return first, second
		}
		if second = k; values[k] < values[first] {
			first, second = k, first
		}
		next = values[second]
	}
}

// dropUnlikely keeps the rows of X whose likelihood counts. With many columns they are few.
func (r *scoredRow) dropUnlikely() {
	xs, kept, distances, likelihood, n := r.xs, r.spare[:len(r.xs)], r.distances, r.likelihood, 0
	for t, v := range likelihood {
		if v > 0 {
			kept[n], distances[n], likelihood[n] = xs[t], distances[t], v
			n++
		}
	}
	r.xs, r.distances, r.likelihood = kept[:n], distances[:n], likelihood[:n]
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
	return append(table, 0)
}

func (t powerTable) at(v float64) float64 {
	last := int64(len(t) - 1)
	beyond := int64(uint32(math.Float64bits(v)>>tableShift-(tableStart-1))) - last
	return t[last+beyond&(beyond>>63)] // a branch here would often be mispredicted
}

// fill stores the density at each distance over that at the nearest, and returns their sum.
func (t powerTable) fill(likelihood, distances []float64, spread, nearest float64) (total float64) {
	unit, likelihood := 1/(spread+nearest), likelihood[:len(distances)]
	for k, d := range distances {
		v := t.at((spread + d) * unit)
		likelihood[k], total = v, total+v
	}
	return total
}
