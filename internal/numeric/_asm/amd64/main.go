// Command amd64 writes the SSE2, AVX2 and AVX-512 kernels of the package that -pkg names, as avo writes one file a run.
// Each performs the operations of its Go twin, in the same order.
package main

//go:generate go run . -pkg assign -out ../../assign/scan_amd64.s -stubs ../../assign/scan_amd64.go
//go:generate go run . -pkg matrix -out ../../matrix/kernels_amd64.s -stubs ../../matrix/kernels_amd64.go
//go:generate go run . -pkg random -out ../../../../pipeline/random/kernels_amd64.s -stubs ../../../../pipeline/random/kernels_amd64.go
//go:generate go run . -pkg screen -out ../../screen/kernel_amd64.s -stubs ../../screen/kernel_amd64.go
//go:generate go run . -pkg sieve -out ../../sieve/kernel_amd64.s -stubs ../../sieve/kernel_amd64.go
//go:generate go run . -pkg strip -out ../../strip/kernels_amd64.s -stubs ../../strip/kernels_amd64.go

import (
	"flag"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var packages = map[string]func(){
	"assign": assignKernels, "matrix": matrixKernels, "random": randomKernels, "screen": screenKernels, "sieve": sieveKernels, "strip": stripKernels,
}

func main() {
	flag.Parse() // The flags are avo's.
	packages[flag.Lookup("pkg").Value.String()]()
	Generate()
}

// A target is an instruction set, with the size of its vectors in bytes.
type target struct {
	name  string
	bytes int
}

var sse2, avx2, avx512 = target{"SSE2", 16}, target{"AVX2", 32}, target{"AVX512", 64}

var targets = []target{sse2, avx2, avx512}

// lanes is the number of float64s in a vector.
func (t target) lanes() int { return t.bytes / 8 }

// vec and half return register i at full and at half width.
func (t target) vec(i int) reg.Register  { return vector(i, t.bytes) }
func (t target) half(i int) reg.Register { return vector(i, t.bytes/2) }

func vector(i, bytes int) reg.Register {
	spec := map[int]reg.Spec{8: reg.S128, 16: reg.S128, 32: reg.S256, 64: reg.S512}[bytes]
	return reg.Vector.Lookup(reg.Index(i), spec)
}

// fresh returns a new virtual register.
func (t target) fresh() reg.VecVirtual {
	return map[target]func() reg.VecVirtual{sse2: XMM, avx2: YMM, avx512: ZMM}[t]()
}

// scalar addresses an argument.
func scalar(name string) Mem {
	arg, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return arg.Addr
}

// define starts the target's form of a function, whose comment continues with doc.
func (t target) define(name, signature, doc string) {
	TEXT(name+t.name, NOSPLIT, "func"+signature)
	Doc(name + t.name + " " + doc)
	Pragma("noescape")
}

// leave returns from a kernel.
func (t target) leave() {
	t.clearUpperHalves()
	RET()
}

// clearUpperHalves spares the SSE2 code that follows a kernel a penalty.
func (t target) clearUpperHalves() {
	if t != sse2 {
		VZEROUPPER()
	}
}

// Each of these loads an argument into a new register.
func word(name string) reg.Register   { return Load(Param(name), GP64()) }
func base(name string) reg.Register   { return Load(Param(name).Base(), GP64()) }
func length(name string) reg.Register { return Load(Param(name).Len(), GP64()) }

// indexed addresses entry i of the float64s at p.
func indexed(p, i reg.Register) Mem { return Mem{Base: p, Index: i, Scale: 8} }
