package figures

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

const (
	mostTicks            = 8
	tickGap    vg.Length = 4.5 // the least space between two labels
	widestName vg.Length = 90  // beside a y axis
)

// A ticker is a plot.Ticker that knows how long its axis is, so that labels never collide.
type ticker struct {
	Axis
	style      text.Style
	length     vg.Length
	horizontal bool
}

// Ticks returns the densest of the choices that is legible between two positions.
func (t ticker) Ticks(low, high float64) []plot.Tick {
	unit := float64(t.length) / (high - low) // points on the page for each unit of position
	var choices [][]plot.Tick
	var minor []plot.Tick
	switch {
	case len(t.Names) > 0:
		choices = t.namedTicks(low, high, unit)
	case t.Log:
		choices, minor = t.logTicks(low, high), minorTicks(low, high, unit)
	default:
		choices = t.linearTicks(low, high)
	}
	choices = slices.DeleteFunc(choices, func(ticks []plot.Tick) bool { return len(ticks) == 0 })
	if len(choices) == 0 {
		return nil
	}
	sparsest := choices[len(choices)-1]
	for _, ticks := range append(choices, []plot.Tick{sparsest[0], sparsest[len(sparsest)-1]}) {
		if t.legible(ticks, unit) {
			return append(ticks, minor...)
		}
	}
	return append(sparsest[:1], minor...)
}

func (t ticker) legible(ticks []plot.Tick, unit float64) bool {
	for i := 1; i < len(ticks); i++ {
		a, b := ticks[i-1], ticks[i]
		needed := (t.style.Height(a.Label) + t.style.Height(b.Label) - 3) / 2 // a line's height includes some space
		if t.horizontal {
			needed = (t.style.Width(a.Label) + t.style.Width(b.Label)) / 2
		}
		if vg.Length((b.Value-a.Value)*unit) < needed+tickGap {
			return false
		}
	}
	return true
}

// namedTicks offers every name, then every second one, and so on.
func (t ticker) namedTicks(low, high, unit float64) (choices [][]plot.Tick) {
	for stride := 1; stride < 2*len(t.Names); stride += 1 + stride/4 {
		width := widestName
		if t.horizontal {
			width = min(max(vg.Length(float64(stride)*unit)-tickGap, 4*tickSize), t.length)
		}
		var ticks []plot.Tick
		for i := 0; i < len(t.Names); i += stride {
			if at := float64(i); low <= at && at <= high {
				ticks = append(ticks, plot.Tick{Value: at, Label: wrap(t.style, t.Names[i], width)})
			}
		}
		choices = append(choices, ticks)
	}
	return choices
}

// linearTicks offers the multiples of 1, 2 or 5 times a power of ten between two values.
func (t ticker) linearTicks(low, high float64) (choices [][]plot.Tick) {
	first := int(math.Floor(math.Log10(high-low))) - 2
	scientific := max(-low, high) >= 1e6 || max(-low, high) < 1e-3
	for exponent := first; exponent <= first+3; exponent++ {
		for _, digit := range []int64{1, 2, 5} {
			step := decimal(digit, exponent)
			from, to := int64(math.Ceil(low/step)), int64(math.Floor(high/step))
			var values []float64
			for k := from; k <= min(to, from+mostTicks); k++ {
				values = append(values, decimal(k*digit, exponent))
			}
			choices = append(choices, t.labelled(values, scientific, max(0, -exponent)))
		}
	}
	return choices
}

// logTicks offers 1-2-5 and 1-3 over short ranges, and then ever fewer powers of ten.
func (t ticker) logTicks(low, high float64) (choices [][]plot.Tick) {
	if len(multiples(low, high, 1, 1, 2, 5)) < 3 {
		return t.linearTicks(math.Pow(10, low), math.Pow(10, high))
	}
	if len(multiples(low, high, 1, 1)) < 3 {
		for _, digits := range [][]int64{{1, 2, 5}, {1, 3}, {1}} {
			choices = append(choices, t.labelled(multiples(low, high, 1, digits...), low < -3.2 || high > 4.2, -1))
		}
	}
	for _, stride := range []int{1, 2, 3, 4, 5, 10, 20, 50, 100, 200} {
		choices = append(choices, t.labelled(multiples(low, high, stride, 1), true, -1))
	}
	return choices
}

// labelled returns a tick for each value, or none if they are too few or too many.
func (t ticker) labelled(values []float64, scientific bool, decimals int) (ticks []plot.Tick) {
	if len(values) < 2 || len(values) > mostTicks {
		return nil
	}
	for _, v := range values {
		ticks = append(ticks, plot.Tick{Value: t.position(v), Label: number(v, scientific, decimals)})
	}
	return ticks
}

// minorTicks marks every digit of a long decade, and the start of a short one.
func minorTicks(low, high, decadeLength float64) (ticks []plot.Tick) {
	var digits []int64
	if decadeLength >= 20 {
		digits = []int64{1, 2, 3, 4, 5, 6, 7, 8, 9}
	} else if decadeLength >= 3 {
		digits = []int64{1}
	}
	for _, v := range multiples(low, high, 1, digits...) {
		ticks = append(ticks, plot.Tick{Value: math.Log10(v)})
	}
	return ticks
}

// multiples lists the digits times every stride-th power of ten, from 10^low to 10^high.
func multiples(low, high float64, stride int, digits ...int64) (values []float64) {
	for exponent := int(math.Floor(low)); exponent <= int(math.Ceil(high)); exponent++ {
		for _, digit := range digits {
			if v := decimal(digit, exponent); exponent%stride == 0 && low <= math.Log10(v) && math.Log10(v) <= high {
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
