package main

import (
	"fmt"
	"slices"
)

// An instruction takes its destination first, as in Arm's manual.
// Lanes are 64 bits wide unless its name gives another width.
type instruction func(operands ...vector)

// The instructions that Go's assembler knows.
var (
	move  = native("VMOV %[2]s.B16, %[1]s.B16")
	zero  = native("VMOVI $0, %s.B16")
	and   = binary("VAND", "B16")
	or    = binary("VORR", "B16")
	xor   = binary("VEOR", "B16")
	bit   = binary("VBIT", "B16") // copies the bits of the first source that are set in the second
	add   = binary("VADD", "D2")
	add32 = binary("VADD", "S4")
	add16 = binary("VADD", "H8")
	sub   = binary("VSUB", "D2")
	zip1  = binary("VZIP1", "D2")
	zip2  = binary("VZIP2", "D2")
	addp8 = binary("VADDP", "B16")
	// uzp1 keeps the even lanes of the given width, so the low halves of lanes twice as wide.
	uzp1 = map[int]instruction{32: binary("VUZP1", "S4"), 16: binary("VUZP1", "H8"), 8: binary("VUZP1", "B16")}
)

func shl(by int) instruction   { return shift("VSHL", "D2", by) }
func ushr(by int) instruction  { return shift("VUSHR", "D2", by) }
func sri(by int) instruction   { return shift("VSRI", "D2", by) }
func sli32(by int) instruction { return shift("VSLI", "S4", by) }

// The instructions that it lacks, in GNU syntax, with their encodings when every register is V0.
var (
	fadd      = encoded("fadd v%d.2d, v%d.2d, v%d.2d", 0x4e60d400)
	fsub      = encoded("fsub v%d.2d, v%d.2d, v%d.2d", 0x4ee0d400)
	fmul      = encoded("fmul v%d.2d, v%d.2d, v%d.2d", 0x6e60dc00)
	fdiv      = encoded("fdiv v%d.2d, v%d.2d, v%d.2d", 0x6e60fc00)
	fcmge     = encoded("fcmge v%d.2d, v%d.2d, v%d.2d", 0x6e60e400)
	fcmgt     = encoded("fcmgt v%d.2d, v%d.2d, v%d.2d", 0x6ee0e400)
	cmgt32    = encoded("cmgt v%d.4s, v%d.4s, v%d.4s", 0x4ea03400)
	cmgt16    = encoded("cmgt v%d.8h, v%d.8h, v%d.8h", 0x4e603400)
	sqdmulh16 = encoded("sqdmulh v%d.8h, v%d.8h, v%d.8h", 0x4e60b400)
	abs32     = encoded("abs v%d.4s, v%d.4s", 0x4ea0b800)
	fabs      = encoded("fabs v%d.2d, v%d.2d", 0x4ee0f800)
	fsqrt     = encoded("fsqrt v%d.2d, v%d.2d", 0x6ee1f800)
	faddp     = encoded("faddp d%d, v%d.2d", 0x7e70d800)
	scvtf     = encoded("scvtf v%d.2d, v%d.2d", 0x4e61d800)
	fcvtns    = encoded("fcvtns v%d.2d, v%d.2d", 0x4e61a800) // rounds to even
	fcvtn     = encoded("fcvtn v%d.2s, v%d.2d", 0x0e616800)
	fcvtn2    = encoded("fcvtn2 v%d.4s, v%d.2d", 0x4e616800)
	sshr52    = encoded("sshr v%d.2d, v%d.2d, #52", 0x4f4c0400)
	fmulBy    = encoded("fmul v%d.2d, v%d.2d, v%d.d[0]", 0x4fc09000)
	fadd32    = encoded("fadd v%d.4s, v%d.4s, v%d.4s", 0x4e20d400)
	faddp32   = encoded("faddp v%d.4s, v%d.4s, v%d.4s", 0x6e20d400)
	fmla32    = encoded("fmla v%d.4s, v%d.4s, v%d.4s", 0x4e20cc00)
	fmla32By  = encoded("fmla v%d.4s, v%d.4s, v%d.s[0]", 0x4f801000)
)

// smlalBy multiplies half 0 or 1 of a vector of int16 by one lane of another,
// which must be below V16, and adds the products to four int32.
func smlalBy(half, lane int) instruction {
	format := []string{"smlal v%d.4s, v%d.4h", "smlal2 v%d.4s, v%d.8h"}[half] + fmt.Sprintf(", v%%d.h[%d]", lane)
	return encoded(format, uint32(0x0f402000|half<<30|lane&3<<20|lane>>2<<11))
}

func binary(mnemonic, lanes string) instruction {
	return native(mnemonic + " %[3]s." + lanes + ", %[2]s." + lanes + ", %[1]s." + lanes)
}

func shift(mnemonic, lanes string, by int) instruction {
	return native(fmt.Sprint(mnemonic, " $", by) + ", %[2]s." + lanes + ", %[1]s." + lanes)
}

func native(format string) instruction {
	return func(operands ...vector) { emit("%s", spell(format, operands)) }
}

func encoded(format string, opcode uint32) instruction {
	return func(operands ...vector) {
		code, fields := opcode, []int{0, 5, 16}
		for i, v := range operands {
			code |= uint32(v) << fields[i]
		}
		emit("WORD $0x%08x // %s", code, spell(format, operands))
	}
}

func spell(format string, operands []vector) string {
	var args []any
	for _, v := range operands {
		args = append(args, v)
	}
	return fmt.Sprintf(format, args...)
}

// each emits the instruction for the first vector of every group, then for the second, and so on.
// A source group of one vector serves every time.
func (do instruction) each(groups ...[]vector) {
	for i := range groups[0] {
		var operands []vector
		for _, group := range groups {
			operands = append(operands, group[i%len(group)])
		}
		do(operands...)
	}
}

// all makes a source group of one vector.
func all(v vector) []vector { return []vector{v} }

// fold combines neighbouring vectors, in place, and returns the half as many results.
func (do instruction) fold(vectors []vector) (results []vector) {
	for pair := range slices.Chunk(vectors, 2) {
		do(pair[0], pair[0], pair[len(pair)-1])
		results = append(results, pair[0])
	}
	return results
}

// bitWeights, in a vector, gives each of eight bytes its own bit.
const bitWeights = 0x8040201008040201

// gatherBits stands in for x86's MOVMSK. It turns up to 128 masks of the given width
// into as many bits, at the low end of the vector it returns. It overwrites the masks.
func gatherBits(masks []vector, width int, weights vector) vector {
	for ; width > 8; width /= 2 {
		masks = uzp1[width/2].fold(masks)
	}
	and.each(masks, masks, all(weights))
	return addp8.fold(addp8.fold(addp8.fold(masks)))[0]
}
