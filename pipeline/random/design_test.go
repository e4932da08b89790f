package random

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
)

func filled(set isa.Set, d Design, rows, columns int) matrix.Dense {
	x := matrix.New(rows, columns)
	d.Fill(New(set), NewKey(1), x)
	return x
}

func TestDesignMoments(t *testing.T) {
	const n = 100_000
	for _, c := range []struct {
		design      Design
		fourth, rho float64
	}{{Gauss, 3, 0}, {Uniform, 1.8, 0}, {Rademacher, 1, 0}, {"student-t:12", 3.75, 0}, {Correlated, 3, 0.5}, {"correlated:-0.9", 3, -0.9}} {
		x := filled(isa.Default(), c.design, n, 3)
		mean := func(what string, want float64, term func(i int) float64) {
			terms := make([]float64, n)
			for i := range terms {
				terms[i] = term(i)
			}
			if got, std := stat.MeanStdDev(terms, nil); math.Abs(got-want) > 4*std/math.Sqrt(n) {
				t.Errorf("%s: %s is %v, want %v", c.design, what, got, want)
			}
		}
		for k, want := range []float64{0, 1, 0, c.fourth} {
			mean("a moment", want, func(i int) float64 { return math.Pow(x.At(i, 2), float64(k+1)) })
		}
		mean("the correlation at lag 1", c.rho, func(i int) float64 { return x.At(i, 1) * x.At(i, 2) })
		mean("the correlation at lag 2", c.rho*c.rho, func(i int) float64 { return x.At(i, 0) * x.At(i, 2) })
	}
}

func TestHeavyTailsFollowStudentsLaw(t *testing.T) {
	const n = 50_000
	for design, nu := range map[Design]float64{"student-t:3": 3, StudentT: 5} {
		law := distuv.StudentsT{Nu: nu, Sigma: math.Sqrt((nu - 2) / nu)}
		sorted := slices.Sorted(slices.Values(filled(isa.Default(), design, n, 1).Data))
		for i := 50; i < n; i += 100 {
			if gap := math.Abs(law.CDF(sorted[i]) - float64(i)/n); gap > 2/math.Sqrt(n) {
				t.Fatalf("%s: the distribution function is off by %v at %v", design, gap, sorted[i])
			}
		}
	}
}

func TestNarrowDesignIsACornerOnEveryKernel(t *testing.T) {
	for _, design := range Designs {
		wide := filled(isa.Default(), design.Spelt(), 70, 5)
		for _, set := range isa.Available() {
			if !slices.Equal(filled(set, design, 70, 3).Data, wide.Data[:3*70]) {
				t.Errorf("%s differs on %s", design, set)
			}
		}
	}
}

func TestDesignNames(t *testing.T) {
	for given, want := range map[Design]Design{Gauss: Gauss, StudentT: "student-t:5", "student-t:7.0": "student-t:7", "correlated:.50": "correlated:0.5"} {
		if got := given.Spelt(); got != want || given.Validate() != nil {
			t.Errorf("%s is spelt %s, want %s", given, got, want)
		}
	}
	for _, bad := range []Design{"", "cauchy", "gauss:1", "student-t:", "student-t:2", "student-t:4.5", "student-t:101", "student-t:nan", "correlated:1", "correlated:x"} {
		if bad.Validate() == nil {
			t.Errorf("%q is accepted", bad)
		}
	}
}
