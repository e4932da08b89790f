package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	stripHeight = 16
	// passVectors of each column are handled at a time. SSE2 takes two passes over a strip.
	passVectors = 4
)

// stripKernels has no AVX-512 forms: two vectors a column would wait on each other's sums.
func stripKernels() {
	for _, t := range []target{sse2, avx2} {
		t.product()
		t.subtractOuter()
		t.recurrence()
		t.fractions()
		t.overRoots()
	}
}

// A stripPass is the work on the vectors of a column from first on.
type stripPass struct {
	target
	first int
}

func (t target) stripKernel(name, signature string, body func(p stripPass)) {
	t.define(name, signature, "is "+name+"Portable for one column or more.")
	for first := 0; first < stripHeight/t.lanes(); first += passVectors {
		body(stripPass{t, first})
	}
	t.leave()
}

func (p stripPass) zeros() (vectors [passVectors]reg.VecVirtual) {
	for k := range vectors {
		vectors[k] = p.fresh()
		p.zero(vectors[k])
	}
	return vectors
}

func (p stripPass) loadColumn(param string) (vectors [passVectors]reg.VecVirtual) {
	column := word(param)
	for k := range vectors {
		vectors[k] = p.load(column, p.first+k)
	}
	return vectors
}

func (p stripPass) storeResult(vectors [passVectors]reg.VecVirtual) {
	column := word("dst")
	for k, v := range vectors {
		p.move(v, p.at(column, p.first+k))
	}
}

// overEntries emits a loop over slices of one length, and gives body an entry of each in every lane.
func (p stripPass) overEntries(params []string, body func(entries []reg.VecVirtual)) {
	loop, count, i := fmt.Sprint("entry", p.first), length(params[0]), GP64()
	var slices []reg.Register
	for _, param := range params {
		slices = append(slices, base(param))
	}
	XORQ(i, i)
	Label(loop)
	entries := make([]reg.VecVirtual, len(slices))
	for k, slice := range slices {
		entries[k] = p.fresh()
		p.splat(indexed(slice, i), entries[k])
	}
	body(entries)
	INCQ(i)
	CMPQ(i, count)
	JL(LabelRef(loop))
}

// overColumns is overEntries with a column of the argument s for each entry. It runs body for each vector of the pass.
func (p stripPass) overColumns(params []string, body func(k int, at Mem, entries []reg.VecVirtual)) {
	column := base("s")
	p.overEntries(params, func(entries []reg.VecVirtual) {
		for k := range passVectors {
			body(k, p.at(column, p.first+k), entries)
		}
		ADDQ(U32(8*stripHeight), column)
	})
}

func (t target) product() {
	t.stripKernel("product", "(dst *[16]float64, s, v []float64)", func(p stripPass) {
		sums := p.zeros()
		p.overColumns([]string{"v"}, func(k int, at Mem, v []reg.VecVirtual) {
			term := t.fresh()
			t.mul(at, v[0], term)
			t.add(term, sums[k], sums[k])
		})
		p.storeResult(sums)
	})
}

func (t target) subtractOuter() {
	t.stripKernel("subtractOuter", "(s []float64, u *[16]float64, v []float64)", func(p stripPass) {
		u := p.loadColumn("u")
		p.overColumns([]string{"v"}, func(k int, at Mem, v []reg.VecVirtual) {
			entries, term := t.fresh(), t.fresh()
			t.move(at, entries)
			t.mul(u[k], v[0], term)
			t.sub(term, entries, entries)
			t.move(entries, at)
		})
	})
}

func (t target) recurrence() {
	t.stripKernel("recurrence", "(dst *[16]float64, s, carries, weights []float64)", func(p stripPass) {
		sums, z := p.zeros(), p.zeros()
		p.overColumns([]string{"carries", "weights"}, func(k int, at Mem, entries []reg.VecVirtual) {
			term := t.fresh()
			t.mul(entries[0], z[k], z[k])
			t.add(at, z[k], z[k])
			t.mul(z[k], z[k], term)
			t.mul(entries[1], term, term)
			t.add(term, sums[k], sums[k])
		})
		p.storeResult(sums)
	})
}

func (t target) fractions() {
	t.stripKernel("fractions", "(dst, x *[16]float64, numerators, shifts []float64)", func(p stripPass) {
		sums, x := p.zeros(), p.loadColumn("x")
		p.overEntries([]string{"numerators", "shifts"}, func(entries []reg.VecVirtual) {
			for k, sum := range sums {
				denominator, term := t.fresh(), t.fresh()
				t.add(entries[1], x[k], denominator)
				t.div(denominator, entries[0], term)
				t.add(term, sum, sum)
			}
		})
		p.storeResult(sums)
	})
}

func (t target) overRoots() {
	t.stripKernel("overRoots", "(dst, most *[16]float64, s, numerators, scales []float64, from float64)", func(p stripPass) {
		sums, most, numerators, from := p.zeros(), p.loadColumn("most"), base("numerators"), t.broadcast("from")
		p.overColumns([]string{"scales"}, func(k int, at Mem, scales []reg.VecVirtual) {
			entries, root, term := t.fresh(), t.fresh(), t.fresh()
			t.move(at, entries)
			t.least(most[k], entries, entries)
			t.sub(entries, from, root)
			t.mul(scales[0], root, root)
			t.sqrt(root, root)
			t.move(p.at(numerators, p.first+k), term)
			t.div(root, term, term)
			t.add(term, sums[k], sums[k])
			if k == passVectors-1 {
				ADDQ(U32(8*stripHeight), numerators)
			}
		})
		p.storeResult(sums)
	})
}
