package strip

import (
	"math"

	"phaselab/internal/numeric/isa"
)

// Kernels are the loops of one instruction set. They use as many columns of a strip
// as their first vector has entries, and panic if the strip or another vector is shorter.
type Kernels struct {
	product       func(dst *Column, s, v []float64)
	subtractOuter func(s []float64, u *Column, v []float64)
	recurrence    func(dst *Column, s, carries, weights []float64)
	fractions     func(dst, x *Column, numerators, shifts []float64)
	overRoots     func(dst, most *Column, s, numerators, scales []float64, from float64)
}

// kernelsFor holds the Go loops, to which each architecture's dispatch file adds its own.
var kernelsFor = map[isa.Set]*Kernels{isa.Portable: {productPortable, subtractOuterPortable, recurrencePortable, fractionsPortable, overRootsPortable}}

// For returns the kernels of a set.
func For(set isa.Set) *Kernels { return kernelsFor[set] }

// Product sets dst = s·v.
func (k *Kernels) Product(dst *Column, s Strip, v []float64) {
	if len(v) == 0 {
		*dst = Column{}
		return
	}
	k.product(dst, s[:Height*len(v)], v)
}

// SubtractOuter takes u·vᵀ from s.
func (k *Kernels) SubtractOuter(s Strip, u *Column, v []float64) {
	if len(v) > 0 {
		k.subtractOuter(s[:Height*len(v)], u, v)
	}
}

// Recurrence sets dst = Σⱼ weightsⱼ·zⱼ², where zⱼ is column j of s plus carriesⱼ·zⱼ₋₁, and z starts from zero.
func (k *Kernels) Recurrence(dst *Column, s Strip, carries, weights []float64) {
	if len(carries) == 0 {
		*dst = Column{}
		return
	}
	k.recurrence(dst, s[:Height*len(carries)], carries, weights[:len(carries)])
}

// Fractions sets dst = Σⱼ numeratorsⱼ/(x + shiftsⱼ).
func (k *Kernels) Fractions(dst, x *Column, numerators, shifts []float64) {
	if len(numerators) == 0 {
		*dst = Column{}
		return
	}
	k.fractions(dst, x, numerators, shifts[:len(numerators)])
}

// OverRoots sets dst = Σⱼ numeratorsⱼ/√(scalesⱼ·(from − sⱼ)), over the columns of two strips. An entry of s counts
// as no more than that of most. Neither may be NaN.
func (k *Kernels) OverRoots(dst, most *Column, s, numerators Strip, scales []float64, from float64) {
	if len(scales) == 0 {
		*dst = Column{}
		return
	}
	k.overRoots(dst, most, s[:Height*len(scales)], numerators[:Height*len(scales)], scales, from)
}

func productPortable(dst *Column, s, v []float64) {
	var sums Column
	for j, factor := range v {
		for i, entry := range Strip(s).Col(j) {
			sums[i] += float64(entry * factor)
		}
	}
	*dst = sums
}

func subtractOuterPortable(s []float64, u *Column, v []float64) {
	for j, factor := range v {
		column := Strip(s).Col(j)
		for i, entry := range u {
			column[i] -= float64(entry * factor)
		}
	}
}

func recurrencePortable(dst *Column, s, carries, weights []float64) {
	var sums, z Column
	for j, carry := range carries {
		for i, entry := range Strip(s).Col(j) {
			z[i] = entry + float64(carry*z[i])
			sums[i] += float64(z[i] * z[i] * weights[j])
		}
	}
	*dst = sums
}

func fractionsPortable(dst, x *Column, numerators, shifts []float64) {
	var sums Column
	for j, numerator := range numerators {
		for i, entry := range x {
			sums[i] += numerator / (entry + shifts[j])
		}
	}
	*dst = sums
}

func overRootsPortable(dst, most *Column, s, numerators, scales []float64, from float64) {
	var sums Column
	for j, scale := range scales {
		for i, entry := range Strip(s).Col(j) {
			sums[i] += Strip(numerators).Col(j)[i] / math.Sqrt(scale*(from-min(entry, most[i])))
		}
	}
	*dst = sums
}
