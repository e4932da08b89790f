package main

import (
	"fmt"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	gapLanes   = 8
	tileRows   = 8
	panelCols  = 32
	panelBytes = 4 * panelCols // one word of every column of a panel
)

func screenKernels() {
	for _, t := range targets {
		t.moments()
		t.quantise()
		t.sweep(false)
		t.gaps()
	}
	byteKernels()
}

// eachVector runs body for each vector of rows up to n, with i its first row, and returns from the kernel.
func (t target) eachVector(i, n reg.Register, body func()) {
	XORQ(i, i)
	JMP(LabelRef("test"))
	Label("loop")
	body()
	ADDQ(Imm(uint64(t.bytes/8)), i)
	Label("test")
	CMPQ(i, n)
	JLT(LabelRef("loop"))
	t.leave()
}

func (t target) moments() {
	t.define("moments", "(aa, ab, bb, a, b []float64, weight float64)", "is moments for whole vectors of rows.")
	aa, ab, bb, a, b := base("aa"), base("ab"), base("bb"), base("a"), base("b")
	n, i := length("a"), GP64()
	weight, x, y, sum := t.vec(0), t.vec(1), t.vec(2), t.vec(3)
	t.splat(scalar("weight"), weight)
	t.eachVector(i, n, func() {
		t.mul(indexed(a, i), weight, x)
		t.move(indexed(b, i), y)
		for _, term := range [][3]reg.Register{{aa, x, x}, {ab, x, y}, {bb, y, y}} {
			t.mul(term[1], term[2], sum)
			t.add(indexed(term[0], i), sum, sum)
			t.move(sum, indexed(term[0], i))
		}
	})
}

func (t target) gaps() {
	t.define("gaps", "(weights, ai, aj, bi, bj []float64) (square, withI, withJ float64)", "is gaps for at least one weight.")
	weights, n, l := base("weights"), length("weights"), GP64()
	ai, aj, bi, bj := base("ai"), base("aj"), base("bi"), base("bj")
	parts := 8 * gapLanes / t.bytes
	gap, term := t.vec(0), t.vec(1)
	sum := func(k, part int) int { return 2 + k*parts + part }
	for i := sum(0, 0); i < sum(3, 0); i++ {
		t.zero(t.vec(i))
	}
	XORQ(l, l)
	Label("loop")
	for part := range parts {
		at := func(p reg.Register) Mem { return Mem{Base: p, Index: l, Scale: 8, Disp: part * t.bytes} }
		t.move(at(ai), gap)
		t.sub(at(aj), gap, gap)
		t.mul(at(weights), gap, gap)
		for k, factor := range []Op{gap, at(bi), at(bj)} {
			t.mul(factor, gap, term)
			t.add(term, t.vec(sum(k, part)), t.vec(sum(k, part)))
		}
	}
	ADDQ(Imm(gapLanes), l)
	CMPQ(l, n)
	JLT(LabelRef("loop"))
	for k := range 3 {
		for half := parts / 2; half > 0; half /= 2 {
			for part := range half {
				t.add(t.vec(sum(k, half+part)), t.vec(sum(k, part)), t.vec(sum(k, part)))
			}
		}
		for _, wide := range slices.Backward(targets) {
			if wide.bytes <= t.bytes {
				t.foldHalves(wide, sum(k, 0))
			}
		}
	}
	t.clearUpperHalves()
	for k := range 3 {
		Store(vector(sum(k, 0), 16), ReturnIndex(k))
	}
	RET()
}

// foldHalves adds the upper half of register i, taken at the width of wide, to its lower half. It overwrites register 0.
func (t target) foldHalves(wide target, i int) {
	if wide == sse2 {
		t.highLanes(wide.vec(i), wide.vec(i), wide.vec(0))
	} else {
		wide.upperHalf(i, 0)
	}
	t.add(wide.half(0), wide.half(i), wide.half(i))
}

func (t target) quantise() {
	t.define("quantise", "(dst []uint32, stride int, sizes []int32, src *[4][]float64, weights *[4]float64)", "is quantise for whole vectors of rows.")
	dst, sizes, i := base("dst"), base("sizes"), GP64()
	skip, n := word("stride"), length("sizes")
	SUBQ(Imm(panelCols), skip)
	src, weights := word("src"), word("weights")
	var columns [4]Mem
	for c := range columns {
		columns[c] = Mem{Base: GP64(), Index: i, Scale: 8}
		MOVQ(Mem{Base: src, Disp: 24 * c}, columns[c].Base)
		t.splat(Mem{Base: weights, Disp: 8 * c}, t.vec(c))
	}
	t.eachVector(i, n, func() {
		for h := range 2 {
			t.mul(columns[2*h], t.vec(2*h), t.vec(4))
			t.mul(columns[2*h+1], t.vec(2*h+1), t.vec(5))
			t.add(t.vec(4), t.vec(5), t.vec(4))
			switch t {
			case sse2:
				CVTPD2PL(t.vec(4), t.half(6+h))
			case avx2:
				VCVTPD2DQY(t.vec(4), t.half(6+h))
			case avx512:
				VCVTPD2DQ(t.vec(4), t.half(6+h))
			}
		}
		t.storeWords(t.half(6), t.half(7), Mem{Base: dst, Index: i, Scale: 4}, Mem{Base: sizes, Index: i, Scale: 4})

		next := GP64()
		LEAQ(Mem{Base: i, Disp: t.bytes / 8}, next)
		TESTQ(U32(panelCols-1), next)
		JNE(LabelRef("samePanel"))
		LEAQ(Mem{Base: dst, Index: skip, Scale: 4}, dst)
		Label("samePanel")
	})
}

// storeWords joins the int32s of low and high into words, and adds their absolute values to sizes. It overwrites registers 4 and 5.
func (t target) storeWords(low, high reg.Register, words, sizes Mem) {
	size, temp := t.half(4), t.half(5)
	if t != sse2 {
		VPABSD(low, size)
		VPABSD(high, temp)
		t.addInt32(temp, size, size)
		t.addInt32(sizes, size, size)
		VMOVDQU(size, sizes)
		VPSLLD(Imm(16), high, high)
		VPBLENDW(Imm(0xaa), high, low, low)
		VMOVDQU(low, words)
		return
	}
	PUNPCKLLQ(high, low)
	PACKSSLW(low, low)
	MOVQ(low, words)
	t.zero(size)
	PSUBW(low, size)
	PMAXSW(low, size)
	PCMPEQW(temp, temp)
	PMADDWL(temp, size) // minus the sum of each pair
	MOVQ(sizes, temp)
	PSUBL(size, temp)
	MOVQ(temp, sizes)
}

// A patch is the part of a tile and a panel whose sums are held in registers. That is all of it
// on AVX-512, and otherwise half of the rows: with half of the columns on AVX2, and a quarter on SSE2.
type patch struct {
	target
	row, col      int // where it starts
	rows, vectors int
	inBytes       bool // whether a word holds four int8, and not two int16
}

func (t target) patches(inBytes bool) (all []patch) {
	const vectors = 2
	rows := map[target]int{sse2: 4, avx2: 4, avx512: 8}[t]
	for col := 0; col < panelCols; col += vectors * t.bytes / 4 {
		for row := 0; row < tileRows; row += rows {
			all = append(all, patch{t, row, col, rows, vectors, inBytes})
		}
	}
	return all
}

func (p patch) total(r, c int) reg.Register { return p.vec(r*p.vectors + c) }
func (p patch) spare(i int) reg.Register    { return p.vec(p.rows*p.vectors + i) }
func (p patch) label(name string) string    { return fmt.Sprint(name, p.row*panelCols+p.col) }

func (t target) sweep(inBytes bool) {
	name, doc := "sweep", "is sweep for at least one word and one panel."
	if inBytes {
		name, doc = "sweepBytes", "is a byteKernels' sweep."
	}
	t.define(name, "(sums []int32, hits []uint64, tile, panels []uint32, stride int, cols []int32, thresholds *[8]int32, add bool)", doc)
	sums, hits, tile, panel, cols := base("sums"), base("hits"), base("tile"), base("panels"), base("cols")
	tileEnd, left := length("tile"), length("cols")
	stride, thresholds, add := word("stride"), word("thresholds"), Load(Param("add"), GP8())
	LEAQ(Mem{Base: tile, Index: tileEnd, Scale: 4}, tileEnd)

	Label("panel")
	for _, p := range t.patches(inBytes) {
		eachSum := func(do func(sum reg.Register, home Mem)) {
			for r := range p.rows {
				for c := range p.vectors {
					do(p.total(r, c), Mem{Base: sums, Disp: (p.row+r)*panelBytes + 4*p.col + c*t.bytes})
				}
			}
		}
		if inBytes {
			p.multiplyBytes(tile, tileEnd, panel)
		} else {
			TESTB(add, add)
			JEQ(LabelRef(p.label("fresh")))
			eachSum(func(sum reg.Register, home Mem) { t.move(home, sum) })
			JMP(LabelRef(p.label("started")))
			Label(p.label("fresh"))
			eachSum(func(sum reg.Register, _ Mem) { t.zero(sum) })
			Label(p.label("started"))
			p.addProducts(tile, tileEnd, panel, 0)
		}
		eachSum(func(sum reg.Register, home Mem) { t.move(sum, home) })
		p.markHits(hits, cols, thresholds)
	}
	ADDQ(U32(tileRows*panelBytes), sums)
	ADDQ(Imm(tileRows*panelCols/8), hits)
	ADDQ(U32(panelBytes), cols)
	LEAQ(Mem{Base: panel, Index: stride, Scale: 4}, panel)
	SUBQ(Imm(panelCols), left)
	JGT(LabelRef("panel"))
	t.leave()
}

// loadColumns loads a word for each of the patch's columns into the first spare registers.
func (p patch) loadColumns(words reg.Register) {
	for c := range p.vectors {
		p.move(Mem{Base: words, Disp: 4*p.col + c*p.bytes}, p.spare(c))
	}
}

// addProducts adds the products of the patch's rows of the tile and columns of the panel to the sums, from word first on.
func (p patch) addProducts(tile, tileEnd, panel reg.Register, first int) {
	u, v, splat, product := GP64(), GP64(), p.spare(2), p.spare(3)
	LEAQ(Mem{Base: tile, Disp: first * 4 * tileRows}, u)
	LEAQ(Mem{Base: panel, Disp: first * panelBytes}, v)
	Label(p.label("words"))
	p.loadColumns(v)
	for r := range p.rows {
		p.splat32(Mem{Base: u, Disp: 4 * (p.row + r)}, splat)
		for c := range p.vectors {
			switch {
			case p.inBytes:
				VPMADDUBSW(p.spare(c), splat, product)
				VPADDW(product, p.total(r, c), p.total(r, c))
			case p.target == avx512:
				VPDPWSSD(p.spare(c), splat, p.total(r, c))
			default:
				into := product
				if c == p.vectors-1 {
					into = splat // spares SSE2 a move
				}
				p.dotInt16(p.spare(c), splat, into)
				p.addInt32(into, p.total(r, c), p.total(r, c))
			}
		}
	}
	ADDQ(Imm(4*tileRows), u)
	ADDQ(U32(panelBytes), v)
	CMPQ(u, tileEnd)
	JNE(LabelRef(p.label("words")))
}

// markHits writes a bit for each sum, set if it and its column's term exceed its row's threshold.
func (p patch) markHits(hits, cols, thresholds reg.Register) {
	threshold, masks := p.spare(2), []reg.Register{reg.K1, reg.K2}
	p.loadColumns(cols)
	for r := range p.rows {
		p.splat32(Mem{Base: thresholds, Disp: 4 * (p.row + r)}, threshold)
		for c := range p.vectors {
			p.addInt32(p.spare(c), p.total(r, c), p.total(r, c))
			result := p.total(r, c)
			if p.target == avx512 {
				result = masks[c]
			}
			p.greaterInt32(threshold, p.total(r, c), result)
		}
		to, above, signs := Mem{Base: hits, Disp: ((p.row+r)*panelCols + p.col) / 8}, p.total(r, 0), GP32()
		switch p.target {
		case sse2:
			PACKSSLW(p.total(r, 1), above)
			PACKSSWB(above, above)
			PMOVMSKB(above, signs)
			MOVB(signs.As8(), to)
		case avx2:
			for c := range p.vectors {
				VMOVMSKPS(p.total(r, c), signs)
				MOVB(signs.As8(), to.Offset(c))
			}
		case avx512:
			KUNPCKWD(masks[0], masks[1], masks[0])
			KMOVD(masks[0], to)
		}
	}
}
