package figures

import (
	"bytes"
	"image/color"
	"image/png"
	"math"
	"os/exec"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/plot/vg"
	"pgregory.net/rapid"
)

func heatRows(xs, ys []float64, z func(x, y float64) float64) []HeatRow {
	var rows []HeatRow
	for _, y := range ys {
		row := HeatRow{Y: y}
		for _, x := range xs {
			row.Cells = append(row.Cells, Exact(x, z(x, y)))
		}
		rows = append(rows, row)
	}
	return rows
}

func phaseDiagram(shift float64) Panel {
	boundary := func(share float64) float64 { return 0.3 * math.Exp(4*share*share+shift) }
	var shares, snrs []float64
	for i := range 16 {
		shares, snrs = append(shares, 0.05*float64(i+1)), append(snrs, 0.1*math.Pow(10, float64(i)/7.5))
	}
	rate := func(share, snr float64) float64 { return math.Round(20/(1+math.Pow(boundary(share)/snr, 5))) / 20 }
	return Panel{
		X: Axis{Label: "share of rows moved, τₕ"}, Y: Axis{Label: "snr", Log: true},
		HeatMap: HeatMap{heatRows(shares, snrs, rate), Axis{Label: "recovery rate", Min: 0, Max: 1}, Contour{"half recover", 0.5}},
		Series: []Series{
			curve("prediction", Line, Neutral, 60, 0, 1, 0, func(x float64) float64 { return 1.2 * boundary(x) }),
			curve("formula", Line, 1, 60, 0, 0.74, 0, func(x float64) float64 { return x * x / (0.75 - x) }),
			curve("search", Dots, 0, 4, 0.1, 0.7, 0.2, func(x float64) float64 { return 0.7 * boundary(x) }),
		},
	}
}

func heatMaps() Figure {
	gaps := Panel{Title: "uneven, with gaps", X: Axis{Label: "m"}, Y: Axis{Label: "design", Names: []string{"Gaussian", "uniform", "heavy tails"}}}
	gaps.HeatMap = HeatMap{Z: Axis{Label: "threshold", Log: true}, Rows: heatRows([]float64{40, 5, 10, 20, 70}, []float64{0, 1, 2},
		func(m, design float64) float64 { return 1e3 * (1 + design) / (m - 5*design) / m })}
	clipped := phaseDiagram(0)
	clipped.Title, clipped.X.Min, clipped.X.Max, clipped.Marks = "clipped", 0.31, 1, []Mark{{"pole", 0.75, Neutral}}
	return Figure{[]Panel{phaseDiagram(0), phaseDiagram(0.7), gaps, clipped}, 2}
}

// Every pixel inside the frame must have its cell's colour: there is no seam, and no cell is dropped or displaced.
func TestCellsFillTheirPlaces(t *testing.T) {
	z := func(x, y float64) float64 {
		if x >= 100 && y >= 3 {
			return 7 // above the range
		}
		return 0
	}
	f := Figure{Panels: []Panel{{
		X: Axis{Log: true, Min: 1, Max: 1000}, Y: Axis{Min: 0, Max: 8},
		HeatMap: HeatMap{Rows: heatRows([]float64{1000, 1, 2, 100}, []float64{0, 1, 8, 3}, z), Z: Axis{Min: 0, Max: 1}},
	}}}
	pictures, err := f.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	page, _ := f.layOut()
	t.Run("PNG", func(t *testing.T) { checkCells(t, page, pictures.PNG) })
	t.Run("PDF", func(t *testing.T) {
		if _, err := exec.LookPath("pdftoppm"); err != nil {
			t.Skip(err)
		}
		rasterise := exec.CommandContext(t.Context(), "pdftoppm", "-png", "-r", strconv.Itoa(dotsPerInch), "-")
		rasterise.Stdin = bytes.NewReader(pictures.PDF)
		file, err := rasterise.Output()
		if err != nil {
			t.Fatal(err)
		}
		checkCells(t, page, file)
	})
}

func checkCells(t *testing.T, page *page, file []byte) {
	t.Helper()
	picture, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	area, colours := page.dataArea(0), colourMap().Palette(2).Colors()
	grey := func(c color.Color) int { return int(color.GrayModel.Convert(c).(color.Gray).Y) }
	differs := func(x, y vg.Length, want color.Color, tolerance int) bool {
		difference := grey(picture.At(int(x/pixel), int((page.height-y)/pixel))) - grey(want)
		return max(difference, -difference) > tolerance
	}
	if x := area.Max.X + columnGap + barWidth/2; differs(x, area.Min.Y+2, colours[0], 8) || differs(x, area.Max.Y-2, colours[1], 8) {
		t.Error("the colour bar does not rise from dark to light")
	}
	// The light cells start halfway from 2 to 100 in logarithms, and halfway from 1 to 3.
	corner := area.Min.Add(vg.Point{X: area.Size().X * vg.Length(math.Log10(200)/6), Y: area.Size().Y * 2 / 8})
	for x := area.Min.X + 3*pixel; x < area.Max.X-3*pixel; x += pixel {
		for y := area.Min.Y + 3*pixel; y < area.Max.Y-3*pixel; y += pixel {
			want, past := colours[0], min(x-corner.X, y-corner.Y)
			if past > 0 {
				want = colours[1]
			}
			if max(past, -past) > 2*pixel && differs(x, y, want, 1) {
				t.Fatalf("the pixel at %v, %v has the wrong colour", x, y)
			}
		}
	}
}

func TestColoursReadInGrey(t *testing.T) {
	var greys []uint8
	for _, colour := range colourMap().Palette(32).Colors() {
		greys = append(greys, color.GrayModel.Convert(colour).(color.Gray).Y)
	}
	if !slices.IsSorted(greys) || len(slices.Compact(slices.Clone(greys))) < len(greys) || greys[31]-greys[0] < 180 {
		t.Errorf("the greys are %v", greys)
	}
}

func TestContourOfAPlaneStopsAtMissingCells(t *testing.T) {
	plane := func(x, y float64) float64 {
		if x == 4 {
			return math.Inf(1)
		}
		return x + 2*y
	}
	g := Panel{HeatMap: HeatMap{Rows: heatRows([]float64{0, 1, 3, 4}, []float64{0, 1, 2, 5}, plane)}}.grid()
	var length float64
	for _, piece := range g.contour(5) {
		for i, at := range piece {
			if math.Abs(at.X+2*at.Y-5) > 1e-4 {
				t.Errorf("%v is off the line", at)
			}
			length += math.Hypot(at.X-piece[max(i-1, 0)].X, at.Y-piece[max(i-1, 0)].Y)
		}
	}
	if want := math.Hypot(3, 1.5); math.Abs(length-want) > 1e-4 {
		t.Errorf("the contour is %v long, want %v", length, want)
	}
}

func TestContoursBearTiesAndRepeat(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rate := rapid.SampledFrom([]float64{0, 0.25, 0.5, 0.75, 1, math.NaN()})
		steps := []float64{0, 1, 2, 3, 4, 5}
		g := Panel{HeatMap: HeatMap{Rows: heatRows(steps, steps, func(_, _ float64) float64 { return rate.Draw(t, "rate") })}}.grid()
		if !reflect.DeepEqual(g.contour(0.5), g.contour(0.5)) {
			t.Fatal("two contours of one grid differ")
		}
	})
}

func TestHeatMapsShareColours(t *testing.T) {
	panel := func(label string, value float64) Panel {
		return Panel{HeatMap: HeatMap{Z: Axis{Label: label}, Rows: []HeatRow{{0, []Point{Exact(0, value)}}}}}
	}
	f := Figure{Panels: []Panel{panel("a", 1), panel("a", 2), panel("b", 9), panel("a", 3), {}, panel("a", 4), panel("a", 5)}}
	var barred []int
	for i := range f.Panels {
		if f.hasColourBar(i, 3) {
			barred = append(barred, i)
		}
	}
	if span := f.colourSpan(f.Panels[0]); span != (interval{1, 5}) || !slices.Equal(barred, []int{1, 2, 3, 5}) {
		t.Errorf("the colours span %v, and panels %v have bars", span, barred)
	}
}

func TestHeatMapCSV(t *testing.T) {
	cells := []Point{{X: 2, Y: 0.5, Low: 0.3, High: 0.7, SE: 0.1, Trials: 25}, Exact(3, math.NaN())}
	f := Figure{Panels: []Panel{{Name: "p", HeatMap: HeatMap{Rows: []HeatRow{{0.4, cells}}}}}}
	want := "panel,series,x,y,low,high,se,trials\np,y = 0.4,2,0.5,0.3,0.7,0.1,25\np,y = 0.4,3,,,,,\n"
	if got := string(f.CSV()); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
