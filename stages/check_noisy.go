package stages

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"phaselab/figures"
	"phaselab/pipeline/estimate"
	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/theory"
	"phaselab/tables"
)

// The setting of check-noisy, and the least and greatest ratios of simulated to predicted
// threshold that it measured. They are text so that BlindAccuracy can be a constant.
const (
	noisyN, noisyP                  = "500", "100"
	equation20Least, equation20Most = "1.9", "5.5"
	prop3Least, prop3Most           = "0.8", "5"
)

// BlindAccuracy says how good the non-oracle predictions are. A claim of check-noisy tests its numbers.
const BlindAccuracy = "At n = " + noisyN + ", m = p = " + noisyP + ", B = I and 10% to 60% of rows moved, the simulated threshold was about " +
	equation20Least + " to " + equation20Most + " times (20) and " + prop3Least + " to " + prop3Most + " times Proposition 3, where those are positive and finite. " +
	"Both also gave 0, and Proposition 3 gave ∞, where it was neither."

var blindPredictionsOff = Correction{Name: "non-oracle-snr", Text: "With noise, the non-oracle predictions give at best the order of the threshold. " + BlindAccuracy}

func pinnedNumber(text string) float64 {
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		panic(err)
	}
	return value
}

// A blindPredictor is a non-oracle threshold in snr.
type blindPredictor struct {
	name, label string
	predict     func(theory.Blind) float64
}

var blindPredictors = []blindPredictor{
	{"equation20", "(20)", func(b theory.Blind) float64 { return theory.Equation20(b.N, b.P, b.TauH) }},
	{"prop3", "Proposition 3", theory.Blind.Prop3},
	{"prop3-completed", "Prop. 3, completed variance", theory.Blind.CompletedProp3},
}

// noisyResults are the thresholds of one setting at each τₕ.
type noisyResults struct {
	setting   theory.Blind
	shares    []float64
	simulated []estimate.Estimate
	oracle    estimate.Estimate
}

func (r noisyResults) predicted(p blindPredictor, tauH float64) float64 {
	r.setting.TauH = tauH
	return p.predict(r.setting)
}

func (b *Builder) checkNoisy() (Pending, error) {
	n, p := int(pinnedNumber(noisyN)), int(pinnedNumber(noisyP))
	pending, setting := Pending{Name: "check-noisy"}, Setting{N: &n, M: &p, P: &p}
	r := noisyResults{setting: theory.Blind{N: n, P: p, M: p, Spectrum: model.Spectrum{1}}, shares: []float64{0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7}}
	pt, err := setting.resolve()
	if err != nil {
		return Pending{}, err
	}
	oracle, err := quantileThreshold(site{b, pending.Name, "oracle"}, pt)
	if err != nil {
		return Pending{}, err
	}
	pending.Nodes = append(pending.Nodes, oracle.node)
	var cells []cell
	for _, share := range r.shares {
		pt.moved = new(int(math.Round(share * float64(n))))
		c, err := noisySearch(site{b, pending.Name, fmt.Sprintf("moved = %d", *pt.moved)}, pt)
		if err != nil {
			return Pending{}, err
		}
		cells, pending.Nodes = append(cells, c), append(pending.Nodes, c.node)
	}
	pending.Finish = func() Output {
		r.oracle, r.simulated = oracle.value(), nil
		for _, c := range cells {
			r.simulated = append(r.simulated, c.value())
		}
		return Output{
			Name: pending.Name, Title: "Non-oracle threshold in snr against the share of rows moved",
			Caption: b.caption(setting.describe()+", B = I", "Thresholds are at 5% error.", cells[0].method, "The figure's bars are ±1.96 standard errors."),
			Notes:   []string{"A prediction of 0 says that any snr will do, and ∞ that none will; the figure shows neither. The oracle threshold does not depend on τₕ."},
			Table:   r.table(), Figure: r.figure(), Claims: r.claims(),
		}
	}
	return pending, nil
}

func (r noisyResults) table() *tables.Table {
	table := &tables.Table{Corner: "τₕ", Fold: 4}
	for _, share := range r.shares {
		table.Columns = append(table.Columns, numberHeading(share))
	}
	addRow(table, "S", "simulated", false, func(c int) estimate.Estimate { return r.simulated[c] })
	for _, p := range blindPredictors {
		addRow(table, p.name, p.label, false, func(c int) estimate.Estimate { return estimate.Exact(r.predicted(p, r.shares[c])) })
	}
	addRow(table, "oracle", "oracle, simulated", true, func(int) estimate.Estimate { return r.oracle })
	return table
}

func (r noisyResults) figure() *figures.Figure {
	const right, steps = 0.8, 160
	simulated := figures.Series{Name: "simulated", Kind: figures.Dots, Style: figures.Neutral}
	for i, e := range r.simulated {
		if e.Value > 0 && !math.IsInf(e.Value, 1) {
			simulated.Points = append(simulated.Points, estimatePoint(r.shares[i], e))
		}
	}
	panel := figures.Panel{
		Name: "threshold", X: figures.Axis{Label: "share of rows moved, τₕ", Max: right}, Y: figures.Axis{Label: "snr", Log: true, Min: 0.05, Max: 20},
		Series: []figures.Series{simulated}, Marks: []figures.Mark{{Name: "pole of (20)", X: theory.Pole(r.setting.N, r.setting.P), Style: figures.Neutral}},
	}
	for i, p := range blindPredictors {
		series := figures.Series{Name: p.label, Style: i}
		for step := 1; step <= steps; step++ {
			tauH := right * float64(step) / steps
			if snr := r.predicted(p, tauH); snr > 0 && !math.IsInf(snr, 1) {
				series.Points = append(series.Points, figures.Exact(tauH, snr))
			}
		}
		panel.Series = append(panel.Series, series)
	}
	panel.Series = append(panel.Series, figures.Series{
		Name: "oracle, simulated", Style: len(blindPredictors), Points: []figures.Point{estimatePoint(0, r.oracle), estimatePoint(right, r.oracle)},
	})
	return &figures.Figure{Columns: 1, Panels: []figures.Panel{panel}}
}

// A blindRecord is how one predictor fared up to τₕ = 0.6, beyond which the simulated threshold may be infinite.
type blindRecord struct {
	least, most     float64 // of simulated over predicted, where the prediction is positive and finite
	zeros, infinite int
}

func (r noisyResults) record(p blindPredictor) blindRecord {
	record := blindRecord{least: math.Inf(1)}
	for i, share := range r.shares[:slices.Index(r.shares, 0.6)+1] {
		switch predicted := r.predicted(p, share); {
		case predicted == 0:
			record.zeros++
		case math.IsInf(predicted, 1):
			record.infinite++
		default:
			ratio := r.simulated[i].Value / predicted
			record.least, record.most = min(record.least, ratio), max(record.most, ratio)
		}
	}
	return record
}

func (b blindRecord) String() string {
	return fmt.Sprintf("%.2f to %.2f times the prediction, leaving aside %d of the points, where that is 0 or ∞", b.least, b.most, b.zeros+b.infinite)
}

func (r noisyResults) claims() []Claim {
	const within = 0.15 // about four standard errors of a mean of five searches, and the rounding of a pinned ratio
	near := func(ratio float64, pinned string) bool { return math.Abs(ratio/pinnedNumber(pinned)-1) <= within }
	records := []blindRecord{r.record(blindPredictors[0]), r.record(blindPredictors[1])}
	simple, full := records[0], records[1]
	pinned := near(simple.least, equation20Least) && near(simple.most, equation20Most) && near(full.least, prop3Least) && near(full.most, prop3Most) &&
		simple.zeros > 0 && full.zeros > 0 && full.infinite > 0 && r.simulated[0].Value > 0

	var claims []Claim
	for i, record := range records {
		claim := Claim{
			Name: blindPredictors[i].name, Statement: blindPredictors[i].label + " predicts the non-oracle threshold in snr.",
			Evidence: fmt.Sprintf("Up to τₕ = 0.6, simulation gives %v. The limit is an error of %g%%.", record, 100*goodPrediction),
			Holds:    record.zeros+record.infinite == 0 && 1/record.least <= 1+goodPrediction && 1/record.most >= 1-goodPrediction,
		}
		if !claim.Holds && pinned {
			claim.Correction = &blindPredictionsOff
		}
		claims = append(claims, claim)
	}
	first := r.simulated[0]
	return append(claims, Claim{
		Name: "stated-accuracy", Statement: BlindAccuracy, Holds: pinned,
		Evidence: fmt.Sprintf("The ratios are %.2f to %.2f and %.2f to %.2f. Each must be within %g%% of the one stated.", simple.least, simple.most, full.least, full.most, 100*within),
	}, Claim{
		Name: "above-oracle", Statement: "With a tenth of the rows moved, not knowing B already costs snr.", Holds: first.Value-r.oracle.Value > manyErrors*math.Hypot(first.SE, r.oracle.SE),
		Evidence: fmt.Sprintf("At τₕ = %g the threshold is %.3f ± %.3f, and the oracle's %.3f ± %.3f. The gap must exceed %d standard errors.", r.shares[0], first.Value, first.SE, r.oracle.Value, r.oracle.SE, manyErrors),
	})
}
