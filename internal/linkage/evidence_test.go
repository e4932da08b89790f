package linkage

import (
	"math"
	"testing"
)

// The rivals are many times the sample, and few are close, so most samples miss them all.
func TestEValuesOfRandomPartnersAverageOne(t *testing.T) {
	t.Parallel()
	const n, rows = 2 * windowsFrom, 200
	r := source(1)
	d, _ := linear(r, 2*n, 4, 4, 0.03)
	d = d.withY(r.Perm(2 * n)[:n])
	d = d.withX(indices(n)) // half the rows of Y have no partner, so their close rivals are outside their windows too
	s := newSolver(t.Context(), d.problem().withDefaults(), view{})
	b := s.weigh(s.mix(d.truth, s.fitAll(d.truth)))
	g := s.newGraph(b.model, b.pairing, s.newPrior(b, sum(b.weight), 0))
	for name, e := range map[string]evidence{"sample": b.evidence, "windows": s.graphEvidence(g)} {
		mean := 0.0
		for i := range rows {
			for j := range n {
				mean += e.eValue(i, j) / (rows * n)
			}
		}
		if math.Abs(mean-1) > 0.3 {
			t.Errorf("%s: the mean is %.2f", name, mean)
		}
	}
}

func TestBestPartnersOfAnIntactFileAreNotFromASample(t *testing.T) {
	const n = 2 * mostRivals
	d, _ := linear(source(1), n, 8, 8, 0.02)
	for i, row := range d.solve(t, d.problem()).Rows {
		if row.Best != i {
			t.Fatalf("row %d: %+v", i, row)
		}
	}
}

func TestRowsWhosePartnersAreMissingCountAsWrong(t *testing.T) {
	const n = 1000
	d, _ := linear(source(1), 2*n, 5, 5, 0.1)
	rows := indices(n)
	for i := 0; i < n; i += 3 {
		rows[i] += n
	}
	d = d.withY(rows).withX(indices(n))
	if o := d.solve(t, d.problem()); o.StillWrong < 1.0/3 {
		t.Error(o)
	}
}

// Leaving a pair out must change little where the bulk scores skip it.
func TestBulkScoresAgreeWithSingleOnes(t *testing.T) {
	for _, n := range []int{60, windowsFrom} {
		d, _ := linear(source(1), n, 3, 3, 0.3)
		s := newSolver(t.Context(), d.problem().withDefaults(), view{})
		m := s.fitAll(d.truth)
		for i, p := range s.sweep(m, sampled(m, s.blocks, n), func(*scoredRow) {})[:60] {
			total := 0.0
			for j := range n {
				total += math.Exp(m.logDensity(i, j) - p.logTotal)
			}
			if math.Abs(total-1) > 0.1 {
				t.Fatalf("%d rows: the shares of row %d sum to %.3f", n, i, total)
			}
		}
	}
}
