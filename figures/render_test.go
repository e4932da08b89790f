package figures

import (
	"bytes"
	"fmt"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

func curve(name string, kind Kind, style, points int, from, to, spread float64, y func(float64) float64) Series {
	s := Series{Name: name, Kind: kind, Style: style}
	for i := range points {
		x := from + (to-from)*float64(i)/float64(points-1)
		p := Exact(x, y(x))
		if spread > 0 {
			p.Low, p.High = p.Y*(1-spread), p.Y*(1+spread)
		}
		s.Points = append(s.Points, p)
	}
	return s
}

func recovery(title string, curves int) Panel {
	p := Panel{Title: title, X: Axis{Label: "noise σ²"}, Y: Axis{Label: "recovery rate", Min: 0, Max: 1}}
	for k := range curves {
		middle := 0.8 + 0.25*float64(k)
		p.Series = append(p.Series, curve(fmt.Sprint("n = ", 100<<k), MarkedLine, k, 13, 0, 2, 0.12,
			func(x float64) float64 { return 1 / (1 + math.Exp(9*(x-middle))) }))
		p.Marks = append(p.Marks, Mark{"predicted τₕ", middle, k})
	}
	return p
}

func samples() map[string]Figure {
	pole := Panel{
		Title: "‖B‖ ≈ √2 ± 10⁻⁴ × n⁴ᐟᵐ", X: Axis{Label: "noise σ²", Min: 0, Max: 2}, Y: Axis{Label: "threshold τₕ", Log: true, Min: 0.5, Max: 1e3},
		Series: []Series{
			curve("theory", Line, Neutral, 200, 0, 1.299, 0, func(x float64) float64 { return 1 / (1.3 - x) / (1.3 - x) }),
			curve("bound on Π̂", Line, Neutral, 200, 0, 2, 0, func(x float64) float64 { return 2 + 9*x }),
		},
		Marks: []Mark{{"pole", 1.3, Neutral}},
	}
	three, four := recovery("", 3), recovery("(a) m = 20", 4)
	three.Marks = pole.Marks
	power := Panel{Title: "d = 10", X: Axis{Label: "samples n", Log: true}, Y: Axis{Label: "error ‖x − y‖₂", Log: true}}
	for k := range 3 {
		y := func(x float64) float64 { return math.Pow(x, -0.6*float64(k+1)) }
		rings := curve("theirs", Rings, k, 3, 20, 1000, 0.3, y)
		rings.Legend = "published"
		power.Series = append(power.Series, curve(fmt.Sprint("method ", k), MarkedLine, k, 6, 20, 1000, 0.3, y), rings)
	}
	named := Panel{X: Axis{Label: "design", Names: []string{"Gaussian", "uniform on the sphere", "Rademacher", "heavy tails"}}, Y: Axis{Label: "bias"}}
	for k := range 8 {
		y := func(x float64) float64 { return float64(k-3) + x/3 }
		name := fmt.Sprint("ρ = ", k)
		named.Series = append(named.Series, curve(name, Line, k, 4, 0, 3, 0, y), curve(name, Dots, k, 4, 0, 3, 0.08, y))
	}
	long := strings.Repeat("a very long label ", 12)
	crowded := recovery(long, 30)
	crowded.X.Label, crowded.Y.Label, crowded.Series[0].Name = strings.Repeat("x", 300), long, long+"漢"
	return map[string]Figure{
		"heat map":  {[]Panel{phaseDiagram(0)}, 1},
		"heat maps": heatMaps(),
		"crowded":   {[]Panel{crowded, {}, {}}, 2},
		"poles":     {[]Panel{pole, pole, pole, three, three, three}, 3},
		"tall":      {[]Panel{pole, three, pole, three, pole, three}, 2},
		"marks":     {[]Panel{four, four, four, four}, 2},
		"powers":    {[]Panel{power, power, power, power, power, power, power, power}, 4},
		"named":     {[]Panel{named}, 1},
	}
}

// render leaves the pictures where `go test -artifacts` keeps them.
func render(t *testing.T, f Figure) {
	t.Helper()
	pictures, err := f.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if config, err := png.DecodeConfig(bytes.NewReader(pictures.PNG)); err != nil || config.Width != 1210 {
		t.Errorf("PNG is %d wide, error %v", config.Width, err)
	}
	if !bytes.HasPrefix(pictures.PDF, []byte("%PDF")) {
		t.Error("not a PDF")
	}
	for name, data := range map[string][]byte{"figure.png": pictures.PNG, "figure.pdf": pictures.PDF} {
		if err := os.WriteFile(filepath.Join(t.ArtifactDir(), name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestPanelsAreEqualAndAligned(t *testing.T) {
	for name, f := range samples() {
		t.Run(name, func(t *testing.T) {
			render(t, f)
			p, _ := f.layOut()
			var areas []vg.Rectangle
			for i := range f.Panels {
				areas = append(areas, p.dataArea(i))
			}
			for i, area := range areas {
				corner := vg.Point{X: areas[i%f.Columns].Min.X, Y: areas[i-i%f.Columns].Min.Y}
				moved, resized := area.Min.Sub(corner), area.Size().Sub(areas[0].Size())
				if max(moved.Dot(moved), resized.Dot(resized)) > pixel*pixel {
					t.Errorf("panel %d is at %v, and the first at %v", i, area, areas[0])
				}
			}
		})
	}
}

func TestSameBytesAtOnce(t *testing.T) {
	var both [2]Pictures
	var group sync.WaitGroup
	f := Figure{slices.Concat(samples()["poles"].Panels[2:4], heatMaps().Panels), 2}
	for i := range both {
		group.Go(func() { both[i], _ = f.Run(t.Context()) })
	}
	group.Wait()
	if !bytes.Equal(both[0].PNG, both[1].PNG) || !bytes.Equal(both[0].PDF, both[1].PDF) {
		t.Error("two runs differ")
	}
	if !bytes.Contains(both[0].PDF, []byte("D:19700101")) {
		t.Error("the PDF's date is not fixed")
	}
}

func TestDegenerateFigures(t *testing.T) {
	for _, log := range []bool{false, true} {
		f := Figure{Columns: 2, Panels: []Panel{{}}}
		for _, values := range [][]float64{
			{1}, {0, 0}, {3, 3, 3}, {1, math.NaN(), 2, math.Inf(1), 3, 4, math.Inf(-1)}, {-1, 0, 1, 2}, {1e-3, 1e14},
			{-math.MaxFloat64, 5e-324, math.MaxFloat64}, {1, 1 + 1e-15}, {5e-324, 1e-320},
		} {
			p := Panel{X: Axis{Log: log}, Y: Axis{Log: log}, Marks: []Mark{{X: values[0]}, {X: math.NaN()}}}
			for kind := range Rings + 1 {
				s := Series{Kind: kind, Style: int(kind)}
				for _, v := range values {
					s.Points = append(s.Points, Point{X: v, Y: v, Low: min(v, 0), High: v})
				}
				p.Series = append(p.Series, s)
			}
			heat := p
			heat.HeatMap = HeatMap{Z: Axis{Label: fmt.Sprint(len(f.Panels)), Log: log}, Contour: Contour{"level", values[len(values)/2]}}
			for _, v := range values {
				heat.HeatMap.Rows = append(heat.HeatMap.Rows, HeatRow{v, p.Series[0].Points})
			}
			f.Panels = append(f.Panels, p, heat)
		}
		t.Run(fmt.Sprint("log=", log), func(t *testing.T) { render(t, f) })
	}
	t.Run("empty", func(t *testing.T) { render(t, Figure{}) })
	if _, err := (Figure{make([]Panel, 40), 40}).Run(t.Context()); err == nil {
		t.Error("40 columns were accepted")
	}
}

func TestNeutralLinesDiffer(t *testing.T) {
	var p pens
	first, second := p.series(Series{Name: "a", Style: Neutral}), p.series(Series{Name: "b", Style: Neutral})
	if first.colour != black || second.colour != black || len(first.dashes) == len(second.dashes) {
		t.Errorf("pens %v and %v", first, second)
	}
}

// An interval is drawn from its low end to its high end, wherever its point is, and not beside the frame.
func TestErrorBarsKeepTheirEnds(t *testing.T) {
	axes := plot.New()
	axes.X.Min, axes.X.Max, axes.Y.Min, axes.Y.Max = 0, 1, 0, 10
	run := Panel{}.positions(axes, []Point{{X: 0.5, Y: 1, Low: 2, High: 5}, {X: 2, Y: 7, Low: 6, High: 8}})
	if left, right, low, high := errorBars(axes, run, pen{}).DataRange(); left != 0.5 || right != 0.5 || low != 2 || high != 5 {
		t.Errorf("the bars cover x from %v to %v, and y from %v to %v", left, right, low, high)
	}
}

func TestLegendNamesEachOnceAndFits(t *testing.T) {
	var names []string
	for _, e := range legendEntries(samples()["powers"].Panels, new(pens)) {
		names = append(names, e.name)
	}
	if got := strings.Join(names, ", "); got != "method 0, method 1, method 2, published" {
		t.Errorf("the legend lists %s", got)
	}
	l := newLegend(newTypesetter(), legendEntries(samples()["crowded"].Panels, new(pens)))
	for _, block := range l.blocks {
		if block.width > pageWidth || l.height > 2*vg.Inch {
			t.Errorf("one long name and 30 short ones take %v by %v points", block.width, l.height)
		}
	}
}

func BenchmarkRun(b *testing.B) {
	f := samples()["powers"]
	for b.Loop() {
		if _, err := f.Run(b.Context()); err != nil {
			b.Fatal(err)
		}
	}
}
