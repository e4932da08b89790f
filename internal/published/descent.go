package published

import (
	"fmt"
	"math"
	"slices"

	"phaselab/internal/sheet"
	"phaselab/stages/descent/covariance"
)

// A RiskPoint is a point of the double-descent paper's Figure 1.
type RiskPoint struct {
	Panel      string // "a" is the MSE and "b" the norm of the mean estimator
	Log10Kappa float64
	N          int
	Value      float64
	HalfWidth  float64      // of its bar
	Source     sheet.Record // for errors that name its line
}

// RiskSeries names the curve of Figure 1 that a point belongs to.
func RiskSeries(panel string, log10Kappa float64) string {
	return fmt.Sprintf("panel %s, log10_kappa %.6g", panel, log10Kappa)
}

// Series names the point's curve.
func (p RiskPoint) Series() string { return RiskSeries(p.Panel, p.Log10Kappa) }

// SE is a third of a bar of panel a. The bars of b are not errors of the plotted norm, so it has none.
func (p RiskPoint) SE() float64 {
	if p.Panel == "b" {
		return math.NaN()
	}
	return p.HalfWidth / 3
}

// Figure1 reads the points of Figure 1.
func (s Source) Figure1() ([]RiskPoint, error) {
	lines, err := s.lines(descentFigure1, []string{"panel"}, []string{"log10_kappa", "n", "empirical", "halfwidth"})
	if err != nil {
		return nil, err
	}
	points, seen := make([]RiskPoint, len(lines)), places{}
	for i, l := range lines {
		v := l.numbers
		p := RiskPoint{Panel: l.word("panel"), Log10Kappa: v[0], N: int(v[1]), Value: v[2], HalfWidth: v[3], Source: l.Record}
		switch {
		case p.Panel != "a" && p.Panel != "b":
			return nil, l.Errorf("panel is %q; it must be a or b", p.Panel)
		case !isCount(v[1]):
			return nil, l.Errorf("n is %g; it must be a positive whole number", v[1])
		case p.HalfWidth < 0:
			return nil, l.Errorf("halfwidth cannot be negative")
		case !seen.add(p.Series(), p.N):
			return nil, l.Errorf("%s, n %d is listed twice", p.Series(), p.N)
		}
		points[i] = p
	}
	return points, nil
}

// A DiscrepancyPoint is a point of the double-descent paper's Figure 4.
type DiscrepancyPoint struct {
	Quantity   string // "variance" or "bias"
	Covariance covariance.Name
	Ratio      float64 // n/d
	D          int
	Value      float64
	Low, High  float64      // its band, as drawn
	Source     sheet.Record // for errors that name its line
}

// DiscrepancySeries names the curve of Figure 4 that a point belongs to.
func DiscrepancySeries(quantity string, name covariance.Name, ratio float64) string {
	return fmt.Sprintf("%s, %s, n/d %.6g", quantity, name, ratio)
}

// Series names the point's curve.
func (p DiscrepancyPoint) Series() string {
	return DiscrepancySeries(p.Quantity, p.Covariance, p.Ratio)
}

// Figure4 reads the points of Figure 4.
func (s Source) Figure4() ([]DiscrepancyPoint, error) {
	lines, err := s.lines(descentFigure4, []string{"quantity", "profile"}, []string{"n_over_d", "d", "value", "band_lo", "band_hi"})
	if err != nil {
		return nil, err
	}
	points, seen := make([]DiscrepancyPoint, len(lines)), places{}
	for i, l := range lines {
		v := l.numbers
		p := DiscrepancyPoint{
			Quantity: l.word("quantity"), Covariance: covariance.Name(l.word("profile")),
			Ratio: v[0], D: int(v[1]), Value: v[2], Low: v[3], High: v[4], Source: l.Record,
		}
		switch {
		case p.Quantity != "variance" && p.Quantity != "bias":
			return nil, l.Errorf("quantity is %q; it must be variance or bias", p.Quantity)
		case !slices.Contains(covariance.Decays, p.Covariance):
			return nil, l.Errorf("profile is %q; it must be one of %v", p.Covariance, covariance.Decays)
		case !isCount(v[1]):
			return nil, l.Errorf("d is %g; it must be a positive whole number", v[1])
		case p.Low > p.High:
			return nil, l.Errorf("band_lo is above band_hi")
		case !seen.add(p.Series(), p.D):
			return nil, l.Errorf("%s, d %d is listed twice", p.Series(), p.D)
		}
		points[i] = p
	}
	return points, nil
}

type place struct {
	series string
	x      int
}

type places map[place]bool

// add reports whether the place is new.
func (seen places) add(series string, x int) bool {
	before := len(seen)
	seen[place{series, x}] = true
	return len(seen) > before
}
