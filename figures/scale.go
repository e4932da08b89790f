package figures

import (
	"math"

	"gonum.org/v1/plot/vg"
)

// inset keeps the ends of a range inside the frame, so that markers there are whole.
const inset vg.Length = 4

// A scale places values along one side of a frame.
type scale struct {
	log       bool
	low, high float64 // logarithms if log
	length    vg.Length
}

func newScale(axis Axis, values []float64, length vg.Length) scale {
	s := scale{log: axis.Log && len(axis.Names) == 0, low: math.Inf(1), high: math.Inf(-1), length: length}
	if len(axis.Names) > 0 {
		values = append(values, -0.4, float64(len(axis.Names))-0.6)
	}
	for _, v := range values {
		if s.shows(v) {
			s.low, s.high = min(s.low, s.transform(v)), max(s.high, s.transform(v))
		}
	}
	if s.low > s.high {
		s.low, s.high = 0, 1
	}
	// A limit that the axis cannot show, such as 0 on a log axis, is left to the data.
	if axis.Min < axis.Max {
		if s.shows(axis.Min) {
			s.low = s.transform(axis.Min)
			s.high = max(s.high, s.low)
		}
		if s.shows(axis.Max) {
			s.high = s.transform(axis.Max)
			s.low = min(s.low, s.high)
		}
	}
	size := max(math.Abs(s.low), math.Abs(s.high))
	if span := s.high - s.low; span <= 1e-12*size || span < 1e-290 || s.log && span < 1e-9 {
		room := size / 10
		if s.log || size < 1e-280 {
			room = 1
		}
		s.low, s.high = s.low-room, s.high+room
	}
	return s
}

func (s scale) shows(v float64) bool {
	return !math.IsNaN(v) && !math.IsInf(v, 0) && (!s.log || v > 0)
}

// transform keeps far enough from overflow for differences to be taken.
func (s scale) transform(v float64) float64 {
	const limit = 1e300
	if s.log {
		return math.Log10(min(max(v, 1/limit), limit))
	}
	return min(max(v, -limit), limit)
}

// at returns the distance of v from the start of the frame. It is finite unless v is NaN,
// and rounded so that the last bit of a logarithm does not reach the files.
func (s scale) at(v float64) vg.Length {
	share := min(max((s.transform(v)-s.low)/(s.high-s.low), -1e6), 1e6)
	return inset + vg.Length(math.Round(share*float64(s.length-2*inset)*256)/256)
}

// holds reports whether a marker at v belongs in the frame.
func (s scale) holds(v float64) bool {
	return s.shows(v) && s.at(v) >= inset/2 && s.at(v) <= s.length-inset/2
}

// xValues lists what the x axis must cover.
func (p Panel) xValues() []float64 {
	var values []float64
	for _, series := range p.Series {
		for _, point := range series.Points {
			values = append(values, point.X)
		}
	}
	for _, mark := range p.Marks {
		values = append(values, mark.X)
	}
	return values
}

// yValues lists what the y axis must cover: the points that the x axis does not clip.
func (p Panel) yValues() []float64 {
	var values []float64
	x := scale{log: p.X.Log && len(p.X.Names) == 0}
	for _, series := range p.Series {
		for _, point := range series.Points {
			clipped := p.X.Min < p.X.Max && (point.X < p.X.Min || point.X > p.X.Max)
			if x.shows(point.X) && !clipped {
				values = append(values, point.Y, point.Low, point.High)
			}
		}
	}
	return values
}
