package figures

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot/vg"
)

type tick struct {
	value float64
	text  string
}

// A ruler is a scale with its labelled ticks.
type ruler struct {
	scale
	ticks  []tick
	labels []block
	minor  []float64
}

const (
	mostTicks            = 8
	widestTick vg.Length = 90
)

func newRuler(t *typesetter, axis Axis, values []float64, length vg.Length, horizontal bool) ruler {
	r := ruler{scale: newScale(axis, values, length)}
	var choices [][]tick
	switch {
	case len(axis.Names) > 0:
		choices = r.namedTicks(axis.Names)
	case r.log:
		choices, r.minor = r.logTicks(), r.minorTicks()
	default:
		choices = linearTicks(r.low, r.high)
	}
	// Choices run from dense to sparse. The last has one tick at most, which always fits.
	for _, ticks := range choices {
		width := widestTick
		if horizontal && len(axis.Names) > 0 {
			width = length
			if len(ticks) > 1 {
				width = max(r.at(ticks[1].value)-r.at(ticks[0].value)-tickGap, 4*tickSize)
			}
		}
		r.ticks, r.labels = ticks, nil
		for _, tick := range ticks {
			r.labels = append(r.labels, t.block(tick.text, tickSize, width))
		}
		if r.legible(horizontal) {
			break
		}
	}
	return r
}

// tickGap is the least space between two tick labels.
const tickGap vg.Length = 4.5

func (r ruler) legible(horizontal bool) bool {
	for i := 1; i < len(r.ticks); i++ {
		extent := r.labels[i-1].height + r.labels[i].height - 3
		if horizontal {
			extent = r.labels[i-1].width + r.labels[i].width
		}
		if r.at(r.ticks[i].value)-r.at(r.ticks[i-1].value) < extent/2+tickGap {
			return false
		}
	}
	return true
}

// labelRoom returns the greatest width and height among the labels.
func (r ruler) labelRoom() (width, height vg.Length) {
	for _, label := range r.labels {
		width, height = max(width, label.width), max(height, label.height)
	}
	return width, height
}

func (s scale) namedTicks(names []string) [][]tick {
	var choices [][]tick
	for stride := 1; stride < 2*len(names); stride += 1 + stride/4 {
		var ticks []tick
		for i := 0; i < len(names); i += stride {
			if s.holds(float64(i)) {
				ticks = append(ticks, tick{float64(i), names[i]})
			}
		}
		choices = append(choices, ticks)
	}
	return choices
}

// linearTicks offers the multiples of 1, 2 or 5 times a power of ten, and then the ends of the sparsest of those.
func linearTicks(low, high float64) [][]tick {
	var choices [][]tick
	first := int(math.Floor(math.Log10(high-low))) - 2
	for exponent := first; exponent <= first+3; exponent++ {
		scientific := max(-low, high) >= 1e6 || max(-low, high) < 1e-3
		for _, digit := range []int64{1, 2, 5} {
			step := decimal(digit, exponent)
			from, to := int64(math.Ceil(low/step-1e-6)), int64(math.Floor(high/step+1e-6))
			if count := to - from + 1; count < 2 || count > mostTicks {
				continue
			}
			var ticks []tick
			for k := from; k <= to; k++ {
				v := decimal(k*digit, exponent)
				ticks = append(ticks, tick{v, number(v, scientific, max(0, -exponent))})
			}
			choices = append(choices, ticks)
		}
	}
	if len(choices) == 0 {
		return nil
	}
	last := choices[len(choices)-1]
	return append(choices, []tick{last[0], last[len(last)-1]}, last[:1])
}

// logTicks offers 1-2-5 and 1-3 over short ranges, and then ever fewer powers of ten.
func (s scale) logTicks() [][]tick {
	var choices [][]tick
	offer := func(values []float64, scientific bool) {
		if len(values) < 2 || len(values) > mostTicks {
			return
		}
		var ticks []tick
		for _, v := range values {
			ticks = append(ticks, tick{v, number(v, scientific, -1)})
		}
		choices = append(choices, ticks)
	}
	extreme := s.low < -3.01 || s.high > 4.01
	if len(s.multiples(1, 1, 2, 5)) < 3 {
		return linearTicks(math.Pow(10, s.low), math.Pow(10, s.high))
	}
	if len(s.multiples(1, 1)) < 3 {
		offer(s.multiples(1, 1, 2, 5), extreme)
		offer(s.multiples(1, 1, 3), extreme)
		offer(s.multiples(1, 1), extreme)
	}
	for _, stride := range []int{1, 2, 3, 4, 5, 10, 20, 50, 100, 200} {
		offer(s.multiples(stride, 1), true)
	}
	last := choices[len(choices)-1]
	return append(choices, []tick{last[0], last[len(last)-1]}, last[:1])
}

// minorTicks subdivides the decades if they are long enough.
func (s scale) minorTicks() []float64 {
	switch decade := float64(s.length) / (s.high - s.low); {
	case decade >= 22:
		return s.multiples(1, 1, 2, 3, 4, 5, 6, 7, 8, 9)
	case decade >= 3:
		return s.multiples(1, 1)
	}
	return nil
}

// multiples lists the digits times every stride-th power of ten, as far as a log scale holds them.
func (s scale) multiples(stride int, digits ...int64) []float64 {
	var values []float64
	for exponent := max(int(math.Floor(s.low)), -299); exponent <= min(int(math.Ceil(s.high)), 299); exponent++ {
		for _, digit := range digits {
			if v := decimal(digit, exponent); exponent%stride == 0 && s.holds(v) {
				values = append(values, v)
			}
		}
	}
	return values
}

// decimal returns the float nearest to digits × 10^exponent, which prints without stray figures.
func decimal(digits int64, exponent int) float64 {
	v, _ := strconv.ParseFloat(strconv.FormatInt(digits, 10)+"e"+strconv.Itoa(exponent), 64) // ±Inf if out of range
	return v
}

// number writes v as 2×10⁻⁴ if scientific, and otherwise with that many decimals (−1 for as few as will do).
func number(v float64, scientific bool, decimals int) string {
	if v == 0 {
		return "0"
	}
	if !scientific {
		return strings.Replace(strconv.FormatFloat(v, 'f', decimals, 64), "-", "−", 1)
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(math.Abs(v), 'e', -1, 64), "e")
	text := "10"
	if mantissa != "1" {
		text = mantissa + "×10"
	}
	if v < 0 {
		text = "−" + text
	}
	power, _ := strconv.Atoi(exponent)
	return text + strings.Map(func(r rune) rune {
		return []rune("⁻⁰¹²³⁴⁵⁶⁷⁸⁹")[strings.IndexRune("-0123456789", r)]
	}, strconv.Itoa(power))
}
