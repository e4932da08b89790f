package stages

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"phaselab/figures"
	"phaselab/internal/published"
	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/stages/descent/covariance"
	"phaselab/stages/descent/forecast"
	"phaselab/stages/descent/theory"
)

// A knownMinimum is the bottom of a curve of Theorem 1, from an independent NumPy implementation.
type knownMinimum struct {
	kappa float64
	at    int
	mse   string // to the digits known
}

var (
	minimaOverN = []knownMinimum{{1e2, 32, "0.840605"}, {1e5, 58, "0.508587"}}
	minimaOverD = []knownMinimum{{1e2, 313, "0.8427"}, {1e5, 174, "0.5099"}}
)

func (want knownMinimum) claim(over, regime string, got forecast.Minimum) Claim {
	return Claim{
		Name:      fmt.Sprintf("minimum-kappa-%g", want.kappa),
		Statement: fmt.Sprintf("With κ = %g and %s, the MSE of Theorem 1 dips to %s at %s = %d, below the 1 of the zero estimator.", want.kappa, regime, want.mse, over, want.at),
		Evidence:  fmt.Sprintf("The least over every %s is %.8f, at %d. It must round to the digits stated, which are an independent implementation's.", over, got.MSE, got.At),
		Holds:     got.At == want.at && fmt.Sprintf("%.*f", len(want.mse)-len("0."), got.MSE) == want.mse,
	}
}

func (l gridLine) kappa() float64 { return *l.cells[0].setting.Kappa }

func (g grid) lineAt(measure string, kappa float64) gridLine {
	return g.lines[slices.IndexFunc(g.lines, func(l gridLine) bool { return l.row.Measure == measure && l.kappa() == kappa })]
}

func (b *Builder) descentFigure1() (Pending, error) {
	points, err := b.Published.Figure1()
	if err != nil {
		return Pending{}, err
	}
	return fromFile("descent", "descent-figure1", func(_ *Builder, g grid, o *Output) {
		o.Table = nil
		for i, panel := range []struct{ name, judged string }{{"a", "mse"}, {"b", "norm-of-50"}} {
			dressRiskPanel(&o.Figure.Panels[i], panel.name, g.Sweep.Kappa, points)
			for _, kappa := range g.Sweep.Kappa {
				series := published.RiskSeries(panel.name, math.Log10(kappa))
				for _, c := range g.lineAt(panel.judged, kappa).cells {
					o.Counterparts = append(o.Counterparts, Counterpart{Series: series, X: *c.setting.N, Cell: tableCell(c.value())})
				}
			}
		}
		for _, want := range minimaOverN {
			best := forecast.Minimum{MSE: math.Inf(1)}
			for _, c := range g.lineAt("mse-theory", want.kappa).cells {
				if n, mse := *c.setting.N, c.value().Value; n < *g.Setting.D && mse < best.MSE {
					best = forecast.Minimum{At: n, MSE: mse}
				}
			}
			o.Claims = append(o.Claims, want.claim("n", "n < d", best))
		}
		o.Claims = append(o.Claims, exactGaussianClaim(g), implicitRidgeClaim(g))
	}).Add(b)
}

// dressRiskPanel keeps the theory and the trials of each κ, in one style, and adds the published points.
func dressRiskPanel(panel *figures.Panel, name string, kappas []float64, points []published.RiskPoint) {
	panel.Name, panel.Title = name, "("+name+")"
	panel.Y = figures.Axis{Label: panel.Y.Label, Max: 1.05}
	if name == "a" {
		panel.Y = figures.Axis{Label: panel.Y.Label, Log: true, Min: 0.4, Max: 15}
	}
	panel.Series = panel.Series[:2*len(kappas)]
	for style, kappa := range kappas {
		formula, trials := &panel.Series[style], &panel.Series[len(kappas)+style]
		formula.Style, trials.Style, trials.Legend = style, style, "Gaussian rows"
		rings := figures.Series{Name: fmt.Sprintf("published, κ = %g", kappa), Legend: "published", Kind: figures.Rings, Style: style}
		series := published.RiskSeries(name, math.Log10(kappa))
		for _, p := range points {
			if p.Panel != name || p.Series() != series {
				continue
			}
			se := p.SE()
			rings.Points = append(rings.Points, figures.Point{X: float64(p.N), Y: p.Value, Low: p.Value - estimate.Z95*se, High: p.Value + estimate.Z95*se, SE: se})
		}
		panel.Series = append(panel.Series, rings)
	}
}

// fitNoise is the standard errors allowed to a simulated point: a false alarm in under 1% of runs over ninety comparisons.
const fitNoise = 4

// exactGaussianClaim holds the trials to the means of inverse Wishart matrices.
func exactGaussianClaim(g grid) Claim {
	var count int
	var worst float64
	for _, kappa := range g.Sweep.Kappa {
		for _, c := range g.lineAt("mse", kappa).cells {
			n, d := *c.setting.N, *g.Setting.D
			if e := c.value(); n > d || kappa == 1 {
				count, worst = count+1, max(worst, math.Abs(e.Value-theory.GaussianMSE(n, d))/e.SE)
			}
		}
	}
	return Claim{
		Name:      "exact-gaussian",
		Statement: "The simulated MSE is the exact one for Gaussian rows wherever that is known: for n > d+1, and for Σ = I.",
		Evidence:  fmt.Sprintf("The worst of %d points is %.1f standard errors off; the limit is %d.", count, worst, fitNoise),
		Holds:     worst <= fitNoise,
	}
}

// implicitRidgeClaim allows Gaussian rows the gap of 1/d that the paper conjectures.
func implicitRidgeClaim(g grid) Claim {
	d := *g.Setting.D
	var widest, beyondNoise float64
	for _, kappa := range g.Sweep.Kappa {
		predicted := g.lineAt("norm-theory", kappa).cells
		for _, c := range g.lineAt("norm", kappa).cells {
			gap := math.Abs(c.value().Value - predicted[*c.setting.N-1].value().Value) // The theory has every n from 1.
			widest, beyondNoise = max(widest, gap), max(beyondNoise, gap-fitNoise*c.value().SE)
		}
	}
	return Claim{
		Name:      "implicit-ridge",
		Statement: "On Gaussian rows, the mean estimator has the norm of Theorem 2's ridge solution, to within 1/d.",
		Evidence:  fmt.Sprintf("The widest gap is %.4f. Beyond %d standard errors, at most %.4f is left; the limit is %g.", widest, fitNoise, beyondNoise, 1/float64(d)),
		Holds:     beyondNoise <= 1/float64(d),
	}
}

func (b *Builder) descentFigure2() (Pending, error) {
	var minima []pipeline.Node[forecast.Minimum]
	pending, err := adjusted("descent", "descent-figure2", func(_ *Builder, e *Experiment) {
		n := *e.Setting.N
		for _, want := range minimaOverD {
			label := pipeline.Label{Group: e.Name + " minima", Item: fmt.Sprintf("κ = %g", want.kappa)}
			minima = append(minima, pipeline.Add(b.Graph, label, forecast.BestDimension{N: n, MaxD: slices.Max(e.Sweep.D), Kappa: want.kappa}))
		}
		e.finish = func(_ grid, o *Output) {
			panel := &o.Figure.Panels[0]
			panel.X.Label = "d/n"
			for _, series := range panel.Series {
				for i := range series.Points {
					series.Points[i].X /= float64(n)
				}
			}
			for i, want := range minimaOverD {
				o.Claims = append(o.Claims, want.claim("d", "d > n", minima[i].Value()))
			}
		}
	}).Add(b)
	for _, node := range minima {
		pending.Nodes = append(pending.Nodes, node)
	}
	return pending, err
}

func (*Builder) descentFigure3() (Pending, error) {
	const name, d, smallest, within = "descent-figure3", 100, 1e-4, 1e-12
	return Pending{Name: name, Finish: func() Output {
		panel := figures.Panel{Name: "spectra", X: figures.Axis{Label: "i"}, Y: figures.Axis{Label: "eigenvalue τᵢ", Log: true}}
		var ends []string
		holds := true
		for style, decay := range covariance.Decays {
			series, tau := figures.Series{Name: string(decay), Style: style}, covariance.Spectrum{Name: decay, D: d}.Eigenvalues()
			for i, t := range tau {
				series.Points = append(series.Points, figures.Exact(float64(i+1), t))
				holds = holds && (i == 0 || t < tau[i-1])
			}
			holds = holds && tau[0] == 1 && math.Abs(tau[d-1]/smallest-1) <= within
			panel.Series, ends = append(panel.Series, series), append(ends, fmt.Sprintf("%.6g to %.6g", tau[0], tau[d-1]))
		}
		return Output{
			Name: name, Title: "The four spectra of the discrepancy experiment",
			Caption: fmt.Sprintf("Here d = %d. With u = (i−1)/(d−1), diag_exp falls geometrically, diag_linear is 1 − 0.9999u, diag_poly is (1 − 0.99u)², and diag_poly_2 is a power of i.", d),
			Figure:  &figures.Figure{Panels: []figures.Panel{panel}, Columns: 1},
			Claims: []Claim{{
				Name: "condition-number", Statement: "Each spectrum falls from 1 to 10⁻⁴.",
				Evidence: fmt.Sprintf("They run from %s. Every step must fall, and the ends be right to 12 digits.", strings.Join(ends, ", ")), Holds: holds,
			}},
		}
	}}, nil
}
