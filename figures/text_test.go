package figures

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"pgregory.net/rapid"

	"phaselab/internal/script"
)

func TestEveryRuneHasAGlyph(t *testing.T) {
	setter := newTypesetter()
	for _, r := range "τₕn⁴ᐟᵐ10⁻⁴‖≈−×√±≤≥∞→·…αβγδεζηθκλμνξπρσφχψωΓΔΠΣΩ" + string(placeholder) {
		base, _ := script.Base(r)
		if g, ok := setter.load(base); !ok || len(g.outline) == 0 {
			t.Errorf("no glyph for %c", r)
		}
	}
	if !reflect.DeepEqual(setter.glyph('漢'), setter.glyph(placeholder)) {
		t.Error("a missing glyph has no placeholder")
	}
}

func TestScriptsAreShiftedAndSmaller(t *testing.T) {
	setter := newTypesetter()
	box := func(text string) vg.Rectangle {
		glyphs, _ := setter.set(text, 10)
		return bounds(outline(glyphs, vg.Point{}))
	}
	if plain, sub := box("h"), box("ₕ"); sub.Min.Y > plain.Min.Y-1 || sub.Size().Y >= plain.Size().Y {
		t.Errorf("h is at %v and its subscript at %v", plain, sub)
	}
	if plain, super := box("m"), box("ᵐ"); super.Min.Y < plain.Min.Y+2 || super.Size().Y >= plain.Size().Y {
		t.Errorf("m is at %v and its superscript at %v", plain, super)
	}
}

// labelledTicks sets up an x axis, and returns it with its major ticks.
func labelledTicks(a Axis, values []float64, length vg.Length) (plot.Axis, []plot.Tick) {
	axis := newPlot(newTypesetter()).X
	a.setUp(&axis, a.span(values), length, inset, true)
	return axis, slices.DeleteFunc(axis.Tick.Marker.Ticks(axis.Min, axis.Max), plot.Tick.IsMinor)
}

func TestTickLabels(t *testing.T) {
	for _, c := range []struct {
		axis   Axis
		length vg.Length
		want   string
	}{
		{Axis{Min: 0, Max: 1}, 150, "0 0.2 0.4 0.6 0.8 1.0"},
		{Axis{Min: -1, Max: 1}, 60, "−1 0 1"},
		{Axis{Min: 0, Max: 2e-5}, 90, "0 10⁻⁵ 2×10⁻⁵"},
		{Axis{Log: true, Min: 1, Max: 50}, 150, "1 2 5 10 20 50"},
		{Axis{Log: true, Min: 1e-4, Max: 0.1}, 150, "10⁻⁴ 10⁻³ 10⁻² 10⁻¹"},
		{Axis{Log: true, Min: 1e-3, Max: 1e14}, 80, "10⁰ 10⁴ 10⁸ 10¹²"},
		{Axis{Names: []string{"a", "b"}}, 80, "a b"},
	} {
		var got []string
		_, ticks := labelledTicks(c.axis, nil, c.length)
		for _, tick := range ticks {
			got = append(got, tick.Label)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%+v: got %v, want %s", c.axis, got, c.want)
		}
	}
}

func TestTicksStayApartAndInside(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		low := math.Pow(10, rapid.Float64Range(-20, 20).Draw(t, "low"))
		high := low * math.Pow(10, rapid.Float64Range(0, 20).Draw(t, "decades"))
		length := vg.Length(rapid.IntRange(20, 380).Draw(t, "length"))
		axis, ticks := labelledTicks(Axis{Log: rapid.Bool().Draw(t, "log")}, []float64{low, high}, length)
		if len(ticks) == 0 {
			t.Fatal("no ticks")
		}
		edge := vg.Length(math.Inf(-1))
		for i, tick := range ticks {
			at, half := length*vg.Length(axis.Norm(tick.Value)), axis.Tick.Label.Width(tick.Label)/2
			if at < 0 || at > length || at-half < edge {
				t.Fatalf("tick %d of %v is misplaced", i, ticks)
			}
			edge = at + half
		}
	})
}
