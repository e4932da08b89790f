package stages

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"phaselab/figures"
	"phaselab/internal/published"
	"phaselab/stages/descent/covariance"
	"phaselab/stages/descent/discrepancy"
	"phaselab/stages/descent/projection"
	"phaselab/tables"
)

// A decay is one curve of the double-descent paper's Figure 4.
type decay struct {
	quantity   projection.Quantity
	covariance covariance.Name
	ratio      float64
	cells      []gridCell // by rising d
}

func (c decay) series() string {
	return published.DiscrepancySeries(string(c.quantity), c.covariance, c.ratio)
}

func (c decay) heading() tables.Heading {
	return tables.Heading{Name: fmt.Sprintf("%s/%s/%g", c.quantity, c.covariance, c.ratio), Label: c.series()}
}

// decaysOf lists the curves in the order of the published file.
func decaysOf(g grid) []decay {
	var decays []decay
	for _, line := range g.lines {
		s := line.cells[0].setting
		decays = append(decays, decay{projection.Quantity(line.row.Name), covariance.Name(*s.Covariance), *s.Ratio, line.cells})
	}
	slices.SortStableFunc(decays, func(a, b decay) int {
		if a.quantity != b.quantity {
			return strings.Compare(string(b.quantity), string(a.quantity))
		}
		return strings.Compare(string(a.covariance), string(b.covariance))
	})
	return decays
}

// onDecays adds the grid of Figure 4, for an output that finish makes of it.
func (b *Builder) onDecays(name string, finish func(g grid, theirs map[string][]figures.Point, o *Output)) (Pending, error) {
	e, err := builtinExperiment("descent-figure4")
	if err != nil {
		return Pending{}, err
	}
	points, err := b.Published.Figure4()
	if err != nil {
		return Pending{}, err
	}
	theirs := map[string][]figures.Point{}
	for _, p := range points {
		series := p.Series()
		theirs[series] = append(theirs[series], figures.Exact(float64(p.D), p.Value))
	}
	e.Name, e.finish = name, func(g grid, o *Output) { finish(g, theirs, o) }
	return b.Experiment(e)
}

func (b *Builder) descentFigure4() (Pending, error) {
	return b.onDecays("descent-figure4", func(g grid, theirs map[string][]figures.Point, o *Output) {
		decays := decaysOf(g)
		o.Table, o.Figure, o.FigureCSV = nil, decayFigure(decays, theirs), decayCSV(decays)
		var capped []string
		widest, count := 0.0, 0
		for _, c := range decays {
			series := c.series()
			for _, cell := range c.cells {
				e, p := cell.value(), cell.plot()
				o.Counterparts = append(o.Counterparts, Counterpart{Series: series, X: *cell.setting.D, Cell: tableCell(e)})
				widest, count = max(widest, (p.High-p.Y)/p.Y), count+1
				if e.Note != "" {
					capped = append(capped, series+", d "+cell.x.text)
				}
			}
		}
		o.Notes = append(o.Notes, "Hollow markers are the published points, whose bands are not drawn.")
		if len(capped) > 0 {
			const most = 4
			o.Notes = append(o.Notes, fmt.Sprintf("Black dots mark the %d points that hit the cap on trials, among them %s.", len(capped), strings.Join(capped[:min(most, len(capped))], "; ")))
		}
		o.Claims = []Claim{{
			Name:      "bands",
			Statement: fmt.Sprintf("Every band is within ±%g%% of its estimate.", 100*discrepancy.Within),
			Evidence:  fmt.Sprintf("%d of %d points hit the cap on trials. The widest band is ±%.1f%%.", len(capped), count, 100*widest),
			Holds:     len(capped) == 0,
		}}
	})
}

// decayFigure has a row of panels for each quantity, on shared axes, and a column for each ratio.
func decayFigure(decays []decay, theirs map[string][]figures.Point) *figures.Figure {
	ranges := map[projection.Quantity][2]float64{projection.Variance: {1e-3, 5}, projection.Bias: {3e-3, 1}}
	figure := &figures.Figure{}
	for _, c := range decays {
		title := keyLabel("ratio") + " = " + tables.Number(c.ratio).String()
		name := title + ": " + string(c.quantity)
		i := slices.IndexFunc(figure.Panels, func(p figures.Panel) bool { return p.Name == name })
		if i < 0 {
			i = len(figure.Panels)
			y := figures.Axis{Label: string(c.quantity) + " discrepancy", Log: true, Min: ranges[c.quantity][0], Max: ranges[c.quantity][1]}
			figure.Panels = append(figure.Panels, figures.Panel{Name: name, Title: title, X: figures.Axis{Label: "d", Log: true}, Y: y})
		}
		style := slices.Index(covariance.Decays, c.covariance)
		ours := figures.Series{Name: string(c.covariance), Kind: figures.Line, Style: style}
		capped := figures.Series{Name: "hit the cap", Kind: figures.Dots, Style: figures.Neutral}
		for _, cell := range c.cells {
			p := cell.plot()
			p.X = cell.x.number
			ours.Points = append(ours.Points, p)
			if cell.value().Note != "" {
				capped.Points = append(capped.Points, figures.Exact(p.X, p.Y))
			}
		}
		rings := figures.Series{Name: ours.Name + ", published", Legend: "published", Kind: figures.Rings, Style: style, Points: theirs[c.series()]}
		figure.Panels[i].Series = append(figure.Panels[i].Series, ours, rings)
		if len(capped.Points) > 0 {
			figure.Panels[i].Series = append(figure.Panels[i].Series, capped)
		}
	}
	figure.Columns = len(figure.Panels) / len(ranges)
	return figure
}

// decayCSV has the columns of the published file, and the trials.
func decayCSV(decays []decay) []byte {
	lines := [][]string{{"quantity", "profile", "n_over_d", "d", "value", "band_lo", "band_hi", "trials"}}
	for _, c := range decays {
		for _, cell := range c.cells {
			p, line := cell.plot(), []string{string(c.quantity), string(c.covariance)}
			for _, v := range []float64{c.ratio, cell.x.number, p.Y, p.Low, p.High} {
				line = append(line, tables.Number(v).String())
			}
			lines = append(lines, append(line, strconv.Itoa(p.Trials)))
		}
	}
	return tables.EncodeCSV(lines)
}
