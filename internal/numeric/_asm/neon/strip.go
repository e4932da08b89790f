package main

const stripVectors = 8 // in a column

func stripKernels() {
	kernel := func(name, signature string, body func()) {
		define(name, signature, "is "+name+"Portable for one column or more.", body)
	}
	kernel("product", "(dst *[16]float64, s, v []float64)", stripProduct)
	kernel("subtractOuter", "(s []float64, u *[16]float64, v []float64)", subtractOuter)
	kernel("recurrence", "(dst *[16]float64, s, carries, weights []float64)", recurrence)
	kernel("fractions", "(dst, x *[16]float64, numerators, shifts []float64)", fractions)
	kernel("overRoots", "(dst, most *[16]float64, s, numerators, scales []float64, from float64)", overRoots)
}

func zeroColumn() []vector {
	column := newVectors(stripVectors)
	zero.each(column)
	return column
}

func columnAt(name string) []vector {
	column := newVectors(stripVectors)
	load(column, word(name), 0)
	return column
}

// overEntries emits a loop over slices of one length, and gives body an entry of each in both lanes.
func overEntries(names []string, body func(entries []vector)) {
	entries := newVectors(len(names))
	var pointers []general
	for _, name := range names {
		pointers = append(pointers, base(name))
	}
	countDown(length(names[0]), 1, func() {
		for i, pointer := range pointers {
			emit("VLD1R.P 8(%s), [%s.D2]", pointer, entries[i])
		}
		body(entries)
	})
}

// overColumns is overEntries with a column of the argument s for each entry, loaded from at.
func overColumns(names []string, body func(column []vector, at general, entries []vector)) {
	column, at := newVectors(stripVectors), base("s")
	overEntries(names, func(entries []vector) {
		load(column, at, 0)
		body(column, at, entries)
		advance(at, stripVectors*vectorBytes)
	})
}

func stripProduct() {
	sums := zeroColumn()
	overColumns([]string{"v"}, func(column []vector, _ general, v []vector) {
		fmul.each(column, column, v)
		fadd.each(sums, sums, column)
	})
	store(sums, word("dst"), 0)
}

func subtractOuter() {
	u, terms := columnAt("u"), newVectors(stripVectors)
	overColumns([]string{"v"}, func(column []vector, at general, v []vector) {
		fmul.each(terms, u, v)
		fsub.each(column, column, terms)
		store(column, at, 0)
	})
}

func recurrence() {
	sums, z := zeroColumn(), zeroColumn()
	overColumns([]string{"carries", "weights"}, func(column []vector, _ general, entries []vector) {
		fmul.each(z, z, all(entries[0]))
		fadd.each(z, z, column)
		fmul.each(column, z, z)
		fmul.each(column, column, all(entries[1]))
		fadd.each(sums, sums, column)
	})
	store(sums, word("dst"), 0)
}

func fractions() {
	sums, x, terms := zeroColumn(), columnAt("x"), newVectors(stripVectors)
	overEntries([]string{"numerators", "shifts"}, func(entries []vector) {
		fadd.each(terms, x, all(entries[1]))
		fdiv.each(terms, all(entries[0]), terms)
		fadd.each(sums, sums, terms)
	})
	store(sums, word("dst"), 0)
}

// overRoots takes half of a column at a time, as whole ones would need more registers than there are.
func overRoots() {
	const half = stripVectors / 2
	sums, most, terms := zeroColumn(), columnAt("most"), newVectors(half)
	numerators, from := base("numerators"), broadcast("from")
	overColumns([]string{"scales"}, func(column []vector, _ general, scales []vector) {
		for first := 0; first < stripVectors; first += half {
			part := func(whole []vector) []vector { return whole[first:][:half] }
			roots := part(column)
			fcmge.each(terms, roots, part(most))
			bit.each(roots, part(most), terms)
			fsub.each(roots, all(from), roots)
			fmul.each(roots, roots, scales)
			fsqrt.each(roots, roots)
			load(terms, numerators, first*vectorBytes)
			fdiv.each(terms, terms, roots)
			fadd.each(part(sums), part(sums), terms)
		}
		advance(numerators, stripVectors*vectorBytes)
	})
	store(sums, word("dst"), 0)
}
