// Package isa chooses the instruction set that the vector kernels use.
// Every set gives the same results; only the speed differs.
package isa

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/cpu"
)

// Variable is the environment variable that forces a set.
const Variable = "PHASELAB_KERNEL"

// A Set names one family of kernels.
type Set string

// The sets. AVX2 includes FMA; AVX512 includes F, DQ, BW, VL and VNNI.
// Go requires SSE2 of every amd64 processor, and the NEON of ARMv8.0 of every arm64 one.
const (
	Portable Set = "portable"
	SSE2     Set = "sse2"
	AVX2     Set = "avx2"
	AVX512   Set = "avx512"
	NEON     Set = "neon"
)

// Available lists the sets that this processor runs, slowest first.
func Available() []Set {
	sets := []Set{Portable}
	switch runtime.GOARCH {
	case "amd64":
		sets = append(sets, SSE2)
	case "arm64":
		sets = append(sets, NEON)
	}
	x := &cpu.X86
	if x.HasAVX && x.HasAVX2 && x.HasFMA {
		sets = append(sets, AVX2)
		if x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512BW && x.HasAVX512VL && x.HasAVX512VNNI {
			sets = append(sets, AVX512)
		}
	}
	return sets
}

// Choose returns the named set, or the fastest one if name is empty.
func Choose(name string) (Set, error) {
	sets := Available()
	if name == "" {
		return sets[len(sets)-1], nil
	}
	if set := Set(strings.ToLower(name)); slices.Contains(sets, set) {
		return set, nil
	}
	return Portable, fmt.Errorf("%s=%s: this machine's kernels are %v", Variable, name, sets)
}

// Default returns the set that the environment asks for. Commands report a bad
// request through Choose before any work; here it selects Portable.
var Default = sync.OnceValue(func() Set {
	set, _ := Choose(os.Getenv(Variable))
	return set
})
