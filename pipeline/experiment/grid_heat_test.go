package experiment

import (
	"strings"
	"testing"

	"phaselab/internal/fault"
)

func TestAHeatMapPutsEachValueInItsCell(t *testing.T) {
	g, err := gridOf(t, `heat_map = "depth"|[sweep]|width = [1, 3]|depth = [5, 2, inf, 7]|[[row]]|measure = "volume"|[[row]]|measure = "area"`)
	if err != nil {
		t.Fatal(err)
	}
	r := g.Result()
	if len(r.Figure.Panels) != 2 || !strings.Contains(strings.Join(r.Notes, " "), "depth = inf are in the table only") {
		t.Fatalf("%d panels, and the notes %q", len(r.Figure.Panels), r.Notes)
	}
	for _, panel := range r.Figure.Panels {
		cells := 0
		for _, row := range panel.HeatMap.Rows {
			for _, cell := range row.Cells {
				want := map[string]float64{"volume": cell.X * cell.X * row.Y, "area": cell.X * cell.X}[panel.Name]
				if cells++; cell.Y != want {
					t.Errorf("%s at width %v and depth %v is %v", panel.Name, cell.X, row.Y, cell.Y)
				}
			}
		}
		if cells != 6 || panel.X.Label != "width" || panel.Y.Label != "depth" {
			t.Errorf("%s has %d cells, with %s across and %s up", panel.Name, cells, panel.X.Label, panel.Y.Label)
		}
	}
}

func TestFaultsOfHeatMapsBaselinesAndFunctions(t *testing.T) {
	const sweep, row = `|[sweep]|width = [1, 2]|shape = ["disc"]`, `|[[row]]|measure = "area"`
	const function = `[functions]|f = "f.py:g"`
	for text, want := range map[string]string{
		`heat_map = "depth"` + sweep + row:            `:1: heat_map is "depth"; it must be one of [shape]`,
		`heat_map = "width"|sweep.width = [1]` + row:  `:1: heat_map needs a second swept key`,
		`baseline = "ring"` + sweep + row:             `:1: baseline is "ring", which is not a value`,
		`baseline = "disc"` + sweep + row:             `:1: baseline is "disc", and there is no other shape`,
		`setting.precision = 0.1` + sweep + row:       `:1: precision would be ignored`,
		`[functions]|f = "f.jl:g"` + sweep + row:      `:2: f is "f.jl:g"; it must name a .py or .R file`,
		`[functions]|f = "f.py"` + sweep + row:        `:2: f is "f.py"; it must name a .py or .R file`,
		function + sweep + row + `|field = "x"`:       `:8: field is for a measure that is one of`,
		function + `|[[row]]|measure = "g"|own = 1`:   `:4: measure is "g"; it must be one of [area f volume]`,
		function + `|[[row]]|measure = "f"|seed = 1`:  `:5: "seed" cannot be a key`,
		function + `|[[row]]|measure = "f"|K = ["a"]`: `:5: this key takes a number, text in quotes`,
	} {
		if _, err := gridOf(t, text); !fault.IsInput(err) || !strings.Contains(err.Error(), "my.toml"+want) {
			t.Errorf("%s\ngot  %v\nwant %s", text, err, want)
		}
	}
}
