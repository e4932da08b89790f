package checks

import (
	"fmt"
	"math"

	"phaselab/figures"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/stages/shuffled/blind"
	"phaselab/stages/shuffled/measures"
	"phaselab/stages/shuffled/theory"
	"phaselab/tables"
)

const fixedP = 100

// A movedEffort says how far the two limits are followed. Each n is twice the one before.
type movedEffort struct {
	atFixedP, inProportion []int
	coarseEffort           // at the largest n; the cheaper ones get up to four times the searches
}

var movedLimitEffort = experiment.ByProfile[movedEffort]{
	Quick:   movedEffort{[]int{400, 800, 1600}, []int{250, 500, 1000}, coarseEffort{128, 2}},
	Default: movedEffort{[]int{400, 800, 1600, 3200, 6400}, []int{250, 500, 1000, 2000, 4000}, coarseEffort{128, 3}},
	Paper:   movedEffort{[]int{400, 800, 1600, 3200, 6400}, []int{250, 500, 1000, 2000, 4000}, coarseEffort{128, 12}},
}

var poleFalls = verdict.Correction{
	Name: "pole-falls",
	Text: "At p/n = 0.2, the pole of (20) in Section 4.1 falls as n grows, while our simulated threshold rises. " +
		"They cross between n = 500 and 1000, and at n = 4000 they are 0.69 and about 0.78. The size of that gap depends on the law of Π, which the paper leaves open. " +
		"The paper gives (20) as an approximation, and at the sizes of its Table 3 the pole is a good guide.",
}

// A movedSize is the threshold in τₕ of estimator (18), with B = I and m = p.
type movedSize struct {
	n, p int
	experiment.Cell
}

func (s movedSize) pole() float64      { return theory.Pole(s.n, s.p) }
func (s movedSize) simulated() float64 { return s.Value().Value }
func (s movedSize) rows() float64      { return float64(s.n) }

// staying is the share of rows that must stay in place.
func (s movedSize) staying() estimate.Estimate {
	e := s.Value()
	e.Value = 1 - e.Value
	return e
}

func movedSizes(b *experiment.Builder, rows []int, effort coarseEffort, columns func(n int) int, snr float64) (sizes []movedSize) {
	for _, n := range rows {
		s, more := sized(n, columns(n)), min(4, rows[len(rows)-1]/n)
		sizes = append(sizes, movedSize{n, columns(n), coarseThreshold(b.At(b.Describe(s)), blind.Estimator{}, s.With(measures.SNR.Is(snr)), coarseEffort{effort.steps, more * effort.searches})})
	}
	return sizes
}

// MovedLimit follows the share of rows that may move into both of the paper's limits.
func MovedLimit(b *experiment.Builder) func() experiment.Result {
	effort := movedLimitEffort.In(b.Profile)
	narrow := movedSizes(b, effort.atFixedP, effort.coarseEffort, func(int) int { return fixedP }, math.Inf(1))
	wide := movedSizes(b, effort.inProportion, effort.coarseEffort, func(n int) int { return n / rowsPerColumn }, math.Inf(1))
	return func() experiment.Result {
		table := &tables.Table{Corner: "setting", Columns: []tables.Heading{{Name: "S", Label: "simulated"}, {Name: "pole", Label: "pole of (20)"}}}
		figure := &figures.Figure{Columns: 2, Panels: []figures.Panel{
			showMoved(table, "fixed-p", fmt.Sprint("p = ", fixedP), narrow),
			showMoved(table, "proportional", fmt.Sprint("p = n/", rowsPerColumn), wide),
		}}
		return experiment.Result{
			Title: "The share of rows that may move, as n grows",
			Caption: b.Caption("there is no noise, B = I, m = p and the estimator is (18)", fmt.Sprintf(
				"A simulated value is the mean ± standard deviation of %d to %d bisections over multiples of 1/%d with one trial a step, which end near where half the trials recover. The figure's bars are 95%% intervals.",
				effort.searches, 4*effort.searches, effort.steps)),
			Table: table, Figure: figure, Checks: []verdict.Check{tendsToOne(narrow), poleIsTheLimit(wide)},
		}
	}
}

// showMoved adds the sizes to the table, and returns their panel.
func showMoved(table *tables.Table, name, title string, sizes []movedSize) figures.Panel {
	simulated := figures.Series{Name: "simulated", Kind: figures.Dots, Style: figures.Neutral}
	pole := figures.Series{Name: "pole of (20)", Kind: figures.Line}
	for i, s := range sizes {
		cells := []estimate.Estimate{s.Value(), estimate.Exact(s.pole())}
		row := experiment.AddRow(table, fmt.Sprint(name, "/n=", s.n), fmt.Sprintf("n = %d, p = %d", s.n, s.p), func(c int) estimate.Estimate { return cells[c] })
		row.Decimals, row.Rule = 3, i == 0 && len(table.Rows) > 1
		simulated.Points = append(simulated.Points, experiment.FigurePoint(s.rows(), s.Value()))
		pole.Points = append(pole.Points, figures.Exact(s.rows(), s.pole()))
	}
	return figures.Panel{
		Name: name, Title: title, Series: []figures.Series{simulated, pole},
		X: figures.Axis{Label: "n", Log: true}, Y: figures.Axis{Label: "threshold in τₕ", Min: 0.6, Max: 1},
	}
}

// tendsToOne asks for a geometric fall of what is left, which a threshold that levelled off below 1 would not keep up.
func tendsToOne(sizes []movedSize) verdict.Check {
	const leastFall = 0.25 // over a fourfold n. A fall as 1/√n is 0.5.
	var falls []verdict.Comparison
	for i := 2; i < len(sizes); i++ {
		before := sizes[i-2].staying()
		falls = append(falls, verdict.Compare(before, sizes[i].staying()).Within(leastFall*before.Value).Exceeds())
	}
	return verdict.Claim(verdict.Claimed, "tends-to-1", "The share of rows that may move tends to 1 as τₚ = p/n falls to 0.", falls...).
		In("Section C.1.3", "without noise, as n grows faster than p").
		Saying(fmt.Sprintf("At p = %d and n = %s, it is %s. Each fourfold n must close more than a quarter of what is left.",
			fixedP, list("%.0f", sizes, movedSize.rows), list("%.2f", sizes, movedSize.simulated)))
}

func poleIsTheLimit(sizes []movedSize) verdict.Check {
	first, last := sizes[0], sizes[len(sizes)-1]
	return verdict.Claim(verdict.Claimed, "pole-limit", "The pole of (20) gives the share of rows that may move in a large system.", verdict.Exactly(last.simulated(), last.pole()).Within(goodInMoved)).
		In("Sections 1 and 4.1, read together", "without noise, "+proportional).
		Saying(fmt.Sprintf("At p = n/%d and n = %s, the simulated threshold is %s, and the pole is at %s. The last gap must be within the %g that the paper's Table 3 accepts.",
			rowsPerColumn, list("%.0f", sizes, movedSize.rows), list("%.2f", sizes, movedSize.simulated), list("%.2f", sizes, movedSize.pole), goodInMoved)).
		Pinned(poleFalls, verdict.Compare(last.Value(), first.Value()).Exceeds(), verdict.Exactly(last.simulated(), 0.78).Within(0.025),
			verdict.Exactly(first.pole(), 0.774).RoundsTo(0.001), verdict.Exactly(last.pole(), 0.694).RoundsTo(0.001))
}
