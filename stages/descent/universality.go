package descent

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"phaselab/figures"
	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/random"
	"phaselab/pipeline/verdict"
	"phaselab/stages/descent/covariance"
	"phaselab/stages/descent/iid"
	"phaselab/stages/descent/theory"
	"phaselab/tables"
)

const (
	// universalKappa is the same at every d, as Theorem 3 needs eigenvalues that stay bounded above and below.
	universalKappa = 10
	// universalSlack, over |n − d|, bounds the relative gap: twice that of Gaussian rows with Σ = I.
	universalSlack = 2.0
	// universalStageSeconds keeps a stage short beside the whole, so that many cores can share the work.
	universalStageSeconds = 0.1
)

var (
	universalSizes  = []int{32, 64, 128, 256}
	universalRatios = []float64{0.5, 2}
)

// A rowLaw is a law of the rows of X, with its trials at every size.
type rowLaw struct {
	design      random.Design
	name, label string
	runs        map[float64][]riskRun // by n/d, with rising d
}

type riskRun struct {
	iid.Trials
	node pipeline.Node[iid.Result]
}

// universality follows the MSE of i.i.d. rows as it approaches the surrogate design's.
func universality(b *experiment.Builder) func() experiment.Result {
	laws := []rowLaw{
		{name: "gauss", label: "Gaussian"},
		{design: random.Rademacher, name: "rademacher", label: "Rademacher"},
		{design: random.Uniform, name: "uniform", label: "uniform"},
		{design: iid.Rescaled, name: "rescaled", label: "rescaled Gaussian"},
	}
	trials := universalityTrials.In(b.Profile)
	for i, law := range laws {
		laws[i].runs = map[float64][]riskRun{}
		for _, ratio := range universalRatios {
			for _, d := range universalSizes {
				spectrum := covariance.Spectrum{Name: covariance.Geometric, D: d, Kappa: universalKappa}
				stage := iid.Trials{Seed: b.Seed, Spectrum: spectrum, Rows: law.design, N: rowsAt(ratio, d), Count: trials * universalSizes[0] / d}
				at, parts := b.At(fmt.Sprintf("%s at d = %d, n = %d", law.name, d, stage.N)), stage.Split(universalStageSeconds)
				node := experiment.Then(at, iid.Pool{}, experiment.Repeat(at, len(parts), func(part int) iid.Trials { return parts[part] })...)
				laws[i].runs[ratio] = append(laws[i].runs[ratio], riskRun{stage, node})
			}
		}
	}
	return func() experiment.Result {
		table := newFormulaTable("MSE of", tables.Heading{Name: "gap", Label: "gap, %"}, tables.Heading{Name: "limit", Label: "limit, %"})
		r := experiment.Result{
			Title: "Theorem 3: the MSE of i.i.d. rows approaches the surrogate design's", Table: &table.Table, Figure: approachFigure(laws),
			Caption: b.Caption(
				fmt.Sprintf("Σ falls geometrically with condition number %d and tr Σ⁻¹ = d, σ² = 1 and w* has equal entries and length 1", universalKappa),
				fmt.Sprintf("A simulation is the mean of %d/d trials ± its standard error, and z is its distance from Theorem 1's formula in those.", trials*universalSizes[0]),
				fmt.Sprintf("The theorem is a limit, so z need not be small: the gap is held to a share %g/|n − d|, which is our own bound.", universalSlack),
				"Rescaled rows have covariance Σ but dependent entries. The theorem does not cover them, and they are left out of the figure."),
		}
		for _, law := range laws {
			r.Checks = append(r.Checks, law.check(law.addRows(table)))
		}
		return r
	}
}

func (r riskRun) formula() float64 {
	return theory.New(r.Spectrum.Eigenvalues(), r.N).Risk(theory.EvenWeights(r.Spectrum.D), 1).MSE()
}

func (r riskRun) mse() estimate.Estimate { return r.MSE(r.node.Value(), 1) }

// gap is the percentage by which the MSE exceeds the formula, and limit the most that is allowed.
func (r riskRun) gap() estimate.Estimate {
	return estimate.WithError(100*(r.mse().Value/r.formula()-1), 100*r.mse().SE/r.formula())
}

func (r riskRun) limit() float64 { return 100 * universalSlack / math.Abs(float64(r.N-r.Spectrum.D)) }

func (law rowLaw) addRows(table *formulaTable) (comparisons []verdict.Comparison) {
	table.startGroup()
	for _, ratio := range universalRatios {
		for _, run := range law.runs[ratio] {
			d, n := run.Spectrum.D, run.N
			c := table.add(fmt.Sprintf("%s-d%d-n%d", law.name, d, n), fmt.Sprintf("%s, d = %d, n = %d", law.label, d, n),
				run.formula(), run.mse(), experiment.TableCell(run.gap()), exactCell(run.limit()))
			comparisons = append(comparisons, c.WithinShare(run.limit()/100))
		}
	}
	return comparisons
}

func (law rowLaw) check(comparisons []verdict.Comparison) verdict.Check {
	var trends []string
	for _, ratio := range universalRatios {
		runs := law.runs[ratio]
		trends = append(trends, fmt.Sprintf("from %.1f%% to %.1f%% at n/d = %g", runs[0].gap().Value, runs[len(runs)-1].gap().Value, ratio))
	}
	evidence := fmt.Sprintf("As d grows from %d to %d, the error's excess over the formula goes %s.", universalSizes[0], universalSizes[len(universalSizes)-1], strings.Join(trends, ", and "))
	if law.design == iid.Rescaled {
		for i, c := range comparisons {
			comparisons[i] = c.Refutes()
		}
		statement := "Theorem 3 needs its independent entries. Multiply each Gaussian row by a random factor, keeping the covariance, and the mean squared error stays far from that of Theorem 1."
		return verdict.Claim(verdict.Ours, "dependent-entries-fail", statement, comparisons...).Saying(evidence)
	}
	statement := fmt.Sprintf("With ordinary independent rows, made of %s entries, the mean squared error approaches that of Theorem 1.", law.label)
	return verdict.Claim(verdict.Claimed, "theorem3-"+law.name, statement, comparisons...).
		In("Theorem 3, proved in Appendix E", "as n and d grow with n/d fixed and not 1, and with the eigenvalues of Σ bounded above and below").
		Saying(fmt.Sprintf("%s At each size we allow a share %g/|n − d|, which tends to 0.", evidence, universalSlack))
}

func approachFigure(laws []rowLaw) *figures.Figure {
	laws = slices.DeleteFunc(slices.Clone(laws), func(law rowLaw) bool { return law.design == iid.Rescaled })
	figure := &figures.Figure{Columns: len(universalRatios)}
	for _, r := range universalRatios {
		title := fmt.Sprintf("%s = %g", ratio.Label, r)
		panel := figures.Panel{Name: title, Title: title, X: figures.Axis{Label: "d", Log: true}, Y: figures.Axis{Label: "MSE above Theorem 1, %"}}
		for style, law := range laws {
			series := figures.Series{Name: law.label, Kind: figures.MarkedLine, Style: style}
			for _, run := range law.runs[r] {
				series.Points = append(series.Points, experiment.FigurePoint(float64(run.Spectrum.D), run.gap()))
			}
			panel.Series = append(panel.Series, series)
		}
		bound := figures.Series{Name: "our bound", Style: figures.Neutral}
		for _, run := range laws[0].runs[r] {
			bound.Points = append(bound.Points, figures.Exact(float64(run.Spectrum.D), run.limit()))
		}
		panel.Series = append(panel.Series, bound)
		figure.Panels = append(figure.Panels, panel)
	}
	return figure
}
