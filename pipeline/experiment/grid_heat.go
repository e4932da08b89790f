package experiment

import (
	"slices"
	"strings"

	"phaselab/figures"
	"phaselab/internal/fault"
)

// heatAxis returns the swept key that runs up a heat map.
func (g *Grid) heatAxis() (axis, error) {
	var others []string
	for _, a := range g.catalog.axes(g.Sweep) {
		if a.Name == g.across.Name || a.Name == g.Panels {
			continue
		}
		if others = append(others, a.Name); a.Name == g.HeatMap {
			return a, nil
		}
	}
	if others == nil {
		return axis{}, fault.Input("heat_map needs a key under [sweep] besides those of columns and panels")
	}
	return axis{}, oneOf("heat_map", g.HeatMap, others)
}

func (g *Grid) checkHeatMap() error {
	if g.HeatMap == "" {
		return nil
	}
	for _, row := range g.Rows {
		if row.Measure.Curves != nil || row.Dense != nil || row.Sweep[g.HeatMap] != nil || row.Setting.gives(g.HeatMap) {
			return fault.Input("heat_map cannot draw the row %s: no row may be a curve, or have values of %s of its own", row.Name, g.HeatMap)
		}
	}
	_, err := g.heatAxis()
	if panels := len(g.heatPanels()); err == nil && panels > maxPanels {
		return fault.Input("heat_map would need %d panels, one for each row and each choice of the other swept keys; the most is %d", panels, maxPanels)
	}
	return err
}

// heatPanels groups the lines that differ only in the key that runs up.
func (g *Grid) heatPanels() (panels [][]Line) {
	place := map[string]int{}
	for _, line := range g.Lines {
		name := line.nameWithout(g.HeatMap)
		if _, known := place[name]; !known {
			place[name], panels = len(panels), append(panels, nil)
		}
		panels[place[name]] = append(panels[place[name]], line)
	}
	return panels
}

// heatFigure has a panel for each row at each choice of the other swept keys.
func (g *Grid) heatFigure() *figures.Figure {
	const widest = 2      // Each needs room for its cells, and perhaps for a colour bar.
	up, _ := g.heatAxis() // It passed when the grid was laid out.
	x, y := g.xAxis(), up.figureAxis(up.values, g.LogY)
	panels := g.heatPanels()
	figure := &figures.Figure{Columns: min(len(panels), widest)}
	for _, lines := range panels {
		panel := figures.Panel{Name: lines[0].nameWithout(up.Name), X: x, Y: y, HeatMap: g.heatMap(lines, up, x.Names, y.Names)}
		if len(panels) > 1 {
			panel.Title = lines[0].labelWithout(up.Name)
		}
		if len(g.Rows) == 1 { // The colour bar names what is measured.
			panel.Title = strings.TrimPrefix(panel.Title, g.Rows[0].Label+", ")
		}
		figure.Panels = append(figure.Panels, panel)
	}
	return figure
}

func (g *Grid) heatMap(lines []Line, up axis, xNames, yNames []string) figures.HeatMap {
	quantity := lines[0].Row.Measure.Quantity
	m, rates := figures.HeatMap{Z: figures.Axis{Label: quantity.Label}}, true
	for i, v := range up.values {
		line := lines[min(i, len(lines)-1)] // A row that does not use the key has one line for all its values.
		rates = rates && !slices.ContainsFunc(line.Cells, func(c GridCell) bool { return c.Value().Band == nil })
		if yNames != nil {
			m.Rows = append(m.Rows, figures.HeatRow{Y: float64(i), Cells: g.series(line, xNames).Points})
		} else if v.onAxis() {
			m.Rows = append(m.Rows, figures.HeatRow{Y: v.Number, Cells: g.series(line, xNames).Points})
		}
	}
	if quantity.Share || quantity.mayBeRate && rates {
		m.Z.Max, m.Contour = 1, figures.Contour{Name: "50%", Level: 0.5}
	}
	if g.YRange != nil && !quantity.difference {
		m.Z.Min, m.Z.Max = g.YRange[0], g.YRange[1]
	}
	return m
}
