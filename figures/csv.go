package figures

import (
	"math"
	"strconv"

	"phaselab/tables"
)

// Exact returns a point without sampling error.
func Exact(x, y float64) Point {
	return Point{X: x, Y: y, Low: math.NaN(), High: math.NaN(), SE: math.NaN()}
}

// CSV lists every number plotted. A mark has an x alone. Each row of a heat map is a series
// with a name such as "y = 0.4", in which the y column holds the cells' values.
func (f Figure) CSV() []byte {
	lines := [][]string{{"panel", "series", "x", "y", "low", "high", "se", "trials"}}
	for _, panel := range f.Panels {
		add := func(series string, p Point) {
			line := []string{panel.Name, series}
			for _, v := range []float64{p.X, p.Y, p.Low, p.High, p.SE} {
				line = append(line, tables.Number(v).String())
			}
			trials := ""
			if p.Trials > 0 {
				trials = strconv.Itoa(p.Trials)
			}
			lines = append(lines, append(line, trials))
		}
		for _, row := range panel.HeatMap.Rows {
			for _, cell := range row.Cells {
				add("y = "+tables.Number(row.Y).String(), cell)
			}
		}
		for _, series := range panel.Series {
			for _, p := range series.Points {
				add(series.Name, p)
			}
		}
		for _, mark := range panel.Marks {
			add(mark.Name, Exact(mark.X, math.NaN()))
		}
	}
	return tables.EncodeCSV(lines)
}
