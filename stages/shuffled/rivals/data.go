package rivals

import "math"

// data is the law of a data set. The search over h lets moved take any real value.
type data struct {
	n, moved float64
	noise    float64 // σ² = 1/snr
	levels   []level
	cycle    int // the length of every cycle of Π, or 0 for a uniform derangement
}

func (d data) unmoved() float64 { return d.n - d.moved }

// mirrored returns how many rows tie entry (a, b) of YᵀX to entry (b, a): the unmoved ones, and those that swap in pairs.
func (d data) mirrored() float64 {
	if d.cycle == 2 {
		return d.n
	}
	return d.unmoved()
}

// powers returns p, Σλ⁴ and Σ(λ² + σ²)².
func (d data) powers() (p, signal, total float64) {
	for _, l := range d.levels {
		columns, power := float64(l.columns), l.singular*l.singular
		p, signal, total = p+columns, signal+columns*power*power, total+columns*(power+d.noise)*(power+d.noise)
	}
	return p, signal, total
}

// jumpSpread returns the standard deviation of the score yᵢᵀ(YᵀX)xⱼ for y and x of length 1 that point anywhere.
func (d data) jumpSpread() float64 {
	p, signal, total := d.powers()
	return math.Sqrt(d.unmoved()*d.unmoved()*signal+(d.n+p)*p*total+p*p*p*(1+d.noise)*(1+d.noise)) / (p * math.Sqrt(1+d.noise))
}

// traceVariance returns the variance of ⟨B, YᵀX⟩.
func (d data) traceVariance() float64 {
	p, signal, _ := d.powers()
	return (d.n+d.mirrored())*signal + d.n*p*d.noise
}
