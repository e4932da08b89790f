// Command neon writes the arm64 kernels of every package, since avo knows only amd64.
// They keep to ARMv8.0, and each performs the operations of its Go twin, in the same order.
//
// Apple's cores and Neoverse V start four vector multiply-adds a cycle, each taking up to
// four cycles, so the products keep at least 16 independent sums in registers.
package main

//go:generate go run .

import (
	"log"
	"os"
	"path/filepath"
)

var packages = []struct {
	folder, stem string // from internal/numeric
	kernels      func()
}{
	{"assign", "scan", assignKernels},
	{"matrix", "kernels", matrixKernels},
	{"../../pipeline/random", "kernels", randomKernels},
	{"screen", "kernel", screenKernels},
	{"sieve", "kernel", sieveKernels},
	{"strip", "kernels", stripKernels},
}

func main() {
	for _, p := range packages {
		assembly, stubs := generate(filepath.Base(p.folder), p.kernels)
		for extension, text := range map[string]string{".s": assembly, ".go": stubs} {
			if err := os.WriteFile(filepath.Join("../..", p.folder, p.stem+"_arm64"+extension), []byte(text), 0o644); err != nil {
				log.Fatal(err)
			}
		}
	}
}
