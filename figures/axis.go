package figures

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
)

const (
	// inset keeps the ends of a range inside the frame, so that markers there are whole.
	inset vg.Length = 4
	// largest is far enough from overflow for positions to be subtracted.
	largest = 1e300
)

func (a Axis) logarithmic() bool { return a.Log && len(a.Names) == 0 }

func (a Axis) shows(v float64) bool {
	return !math.IsNaN(v) && !math.IsInf(v, 0) && (!a.logarithmic() || v >= 1/largest)
}

// position is the coordinate that gonum is given for v. A log axis is a linear axis of logarithms,
// because plot.LogScale panics at zero and makes plot.Align leave room for a label that is not there.
func (a Axis) position(v float64) float64 {
	if a.logarithmic() {
		v = math.Log10(max(v, 0))
	}
	return min(max(v, -largest), largest)
}

// value is the inverse of position.
func (a Axis) value(position float64) float64 {
	if a.logarithmic() {
		return math.Pow(10, position)
	}
	return position
}

// An interval is a range of positions.
type interval struct{ low, high float64 }

// span returns the positions between which the axis runs if it is to cover the values.
func (a Axis) span(values []float64) interval {
	low, high := math.Inf(1), math.Inf(-1)
	if len(a.Names) > 0 {
		low, high = -0.4, float64(len(a.Names))-0.6
	}
	for _, v := range values {
		if a.shows(v) {
			low, high = min(low, a.position(v)), max(high, a.position(v))
		}
	}
	if low > high {
		low, high = 0, 1
	}
	// A limit that the axis cannot show, such as 0 on a log axis, is left to the data.
	if a.Min < a.Max && a.shows(a.Min) {
		low, high = a.position(a.Min), max(high, a.position(a.Min))
	}
	if a.Min < a.Max && a.shows(a.Max) {
		low, high = min(low, a.position(a.Max)), a.position(a.Max)
	}
	// A range too short for ticks to tell its ends apart is widened.
	size := max(math.Abs(low), math.Abs(high))
	if a.logarithmic() && high-low < 1e-9 || size < 1e-270 {
		return interval{low - 1, high + 1}
	}
	if high-low <= 1e-12*size {
		return interval{low - size/10, high + size/10}
	}
	return interval{low, high}
}

// setUp gives gonum's axis a range that covers the span with some padding at either end, and ticks that suit its length.
func (a Axis) setUp(axis *plot.Axis, span interval, length, padding vg.Length, horizontal bool) {
	room := (span.high - span.low) * float64(padding/(length-2*padding))
	axis.Min, axis.Max = span.low-room, span.high+room
	// Ticks may use half of the padding, and must not be lost to rounding where there is none.
	slack := room/2 + 1e-11*(span.high-span.low)
	ticks := ticker{a, axis.Tick.Label, length - padding, horizontal}.Ticks(span.low-slack, span.high+slack)
	axis.Tick.Marker = plot.ConstantTicks(ticks) // gonum asks for them many times over
}

// spans returns what the axes must cover, and their padding. The y axis need not cover points that the x axis clips.
func (p Panel) spans() (x, y interval, padding vg.Length) {
	if cells := p.grid(); !cells.empty() {
		left, right, bottom, top := (&plotter.HeatMap{GridXYZ: cells}).DataRange()
		return p.X.span([]float64{p.X.value(left), p.X.value(right)}), p.Y.span([]float64{p.Y.value(bottom), p.Y.value(top)}), 0
	}
	var xs, ys []float64
	for _, series := range p.Series {
		for _, point := range series.Points {
			xs = append(xs, point.X)
			clipped := p.X.Min < p.X.Max && (point.X < p.X.Min || point.X > p.X.Max)
			if p.X.shows(point.X) && !clipped {
				ys = append(ys, point.Y, point.Low, point.High)
			}
		}
	}
	for _, mark := range p.Marks {
		xs = append(xs, mark.X)
	}
	return p.X.span(xs), p.Y.span(ys), inset
}
