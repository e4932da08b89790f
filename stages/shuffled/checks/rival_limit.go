package checks

import (
	"fmt"
	"math"

	"phaselab/figures"
	"phaselab/pipeline"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/stages/shuffled/bisect"
	"phaselab/stages/shuffled/measures"
	"phaselab/stages/shuffled/rivals"
	"phaselab/stages/shuffled/theory"
	"phaselab/tables"
)

// predictedRows goes on from the sizes that are simulated.
var predictedRows = experiment.ByProfile[[]int]{
	Quick:   []int{250, 500},
	Default: []int{250, 500, 1000, 2000, 4000, 16_000},
	Paper:   []int{250, 500, 1000, 2000, 4000, 16_000},
}

// An approach is the τₕ at which half the trials recover at one snr, as n grows at a fixed τₚ.
type approach struct {
	snr       float64
	simulated []movedSize
	rows      []int
	predicted []pipeline.Node[rivals.Point]
}

func (a approach) limit() float64 { return rivals.Limit(1.0/rowsPerColumn, a.snr) }

func (a approach) noisy() bool { return !math.IsInf(a.snr, 1) }

func (a approach) title() string {
	if a.noisy() {
		return fmt.Sprint("snr = ", a.snr)
	}
	return "without noise"
}

// byEquation20 returns the τₕ at which (20) reaches the snr. Without noise that is its pole.
func (a approach) byEquation20(n int) float64 {
	share, _ := bisect.Range[float64]{Low: 0.1, High: 1, Stop: 1e-12}.Search(func(_ int, tauH float64) bool {
		return theory.Equation20(n, n/rowsPerColumn, tauH) >= a.snr
	})
	return share
}

func (a approach) byRivals(i int) float64 {
	return float64(a.predicted[i].Value().Moved) / float64(a.rows[i])
}

// RivalLimit follows the threshold towards its limit. Without noise it shares the trials of MovedLimit.
func RivalLimit(b *experiment.Builder) func() experiment.Result {
	effort, columns := movedLimitEffort.In(b.Profile), func(n int) int { return n / rowsPerColumn }
	approaches := []approach{{snr: math.Inf(1)}, {snr: 1}}
	for i := range approaches {
		a, simulated := &approaches[i], effort.inProportion
		if a.noisy() { // No other output shares these trials, and the largest n would cost more than all the rest.
			simulated = simulated[:len(simulated)-1]
		}
		a.rows, a.simulated = predictedRows.In(b.Profile), movedSizes(b, simulated, effort.coarseEffort, columns, a.snr)
		for _, n := range a.rows {
			stage := rivals.Allowed{Setting: rivals.Setting{N: n, P: columns(n), Spectrum: equalSpectrum}, SNR: a.snr, ErrorLevel: 0.5}
			a.predicted = append(a.predicted, predict(b.At(fmt.Sprint(a.title(), ", n = ", n)), stage))
		}
	}
	return func() experiment.Result {
		r := experiment.Result{
			Title: "The limit of the non-oracle threshold",
			Caption: b.Caption(fmt.Sprintf("m = p = n/%d, B = I and the estimator is (18)", rowsPerColumn), measures.RivalsMethod,
				"The threshold is the τₕ at which half the trials recover. It is simulated as in check-moved-limit; the figure's bars are 95% intervals."),
			Notes: []string{"The limit, τₕ = 1 − τₚ(1 + 1/snr), is a heuristic: it is where a moved row gains on average by staying in place. Beyond the simulated sizes the count is unchecked."},
			Table: &tables.Table{Corner: "setting", Columns: []tables.Heading{
				{Name: "simulated", Label: "simulated"}, {Name: "rivals", Label: "count of rivals"}, {Name: "limit", Label: "limit"}, {Name: "equation20", Label: "(20)"},
			}},
			Figure: &figures.Figure{Columns: 2},
		}
		for _, a := range approaches {
			a.tabulate(r.Table)
			r.Figure.Panels, r.Checks = append(r.Figure.Panels, a.panel()), append(r.Checks, a.check())
		}
		return r
	}
}

func (a approach) tabulate(table *tables.Table) {
	for i, s := range a.simulated[:min(len(a.simulated), len(a.rows))] {
		n := s.n
		cells := []estimate.Estimate{s.Value().WithoutStd(), estimate.Exact(a.byRivals(i)), estimate.Exact(a.limit()), estimate.Exact(a.byEquation20(n))}
		row := experiment.AddRow(table, fmt.Sprint("snr=", a.snr, "/n=", n), fmt.Sprint(a.title(), ", n = ", n), func(c int) estimate.Estimate { return cells[c] })
		row.Decimals, row.Rule = 3, i == 0 && len(table.Rows) > 1
	}
}

func (a approach) panel() figures.Panel {
	simulated := figures.Series{Name: "simulated", Kind: figures.Dots, Style: figures.Neutral}
	for _, s := range a.simulated {
		simulated.Points = append(simulated.Points, experiment.FigurePoint(s.rows(), s.Value()))
	}
	count, paper, limit := figures.Series{Name: "count of rivals"}, figures.Series{Name: "equation (20)", Style: 1}, figures.Series{Name: "1 − τₚ(1 + 1/snr)", Style: 2}
	for i, n := range a.rows {
		count.Points = append(count.Points, figures.Exact(float64(n), a.byRivals(i)))
		paper.Points = append(paper.Points, figures.Exact(float64(n), a.byEquation20(n)))
		limit.Points = append(limit.Points, figures.Exact(float64(n), a.limit()))
	}
	return figures.Panel{
		Name: a.title(), Title: a.title(), Series: []figures.Series{count, paper, limit, simulated},
		X: figures.Axis{Label: "n", Log: true}, Y: figures.Axis{Label: "threshold in τₕ"},
	}
}

// check asks the simulated gap to the limit to halve at least, and that of (20) to grow.
func (a approach) check() verdict.Check {
	first, last := a.simulated[0], a.simulated[len(a.simulated)-1]
	half := math.Abs(a.limit()-first.simulated()) / 2
	paperGap := func(s movedSize) float64 { return math.Abs(a.limit() - a.byEquation20(s.n)) }
	name := "limit"
	if a.noisy() {
		name = "limit-with-noise"
	}
	return verdict.Claim(verdict.Ours, name, fmt.Sprintf("As n grows at τₚ = %g (%s), the threshold approaches τₕ = 1 − τₚ(1 + 1/snr) = %.2f, and that of (20) moves away from it.", 1.0/rowsPerColumn, a.title(), a.limit()),
		verdict.Against(last.Value(), a.limit()).Within(half), verdict.Compare(last.Value(), first.Value()).Exceeds(), verdict.Fact(paperGap(last) > paperGap(first))).
		Saying(fmt.Sprintf("At n = %s it is %s, and must close half of its first gap. By (20) it is %s.",
			list("%.0f", a.simulated, movedSize.rows), list("%.2f", a.simulated, movedSize.simulated), list("%.2f", a.simulated, func(s movedSize) float64 { return a.byEquation20(s.n) })))
}
