//go:build unix

package main

import (
	"os"
	"runtime"
)

// cliff compares this processor with itself, told to ignore FMA, and then AVX too.
func (b *bench) cliff() {
	if runtime.GOARCH != "amd64" {
		return
	}
	defer os.Setenv("GODEBUG", os.Getenv("GODEBUG"))
	inputs := b.folder()
	writeBlind(inputs, blindCase{500, 100, 360, 1000})
	writeShuffled(inputs, 2003, 47, 1001)
	for _, command := range []string{
		"simulate --n 500 --m 100 --trials 1000", "run blind.toml", "run descent-figure4 --profile quick",
		"predict --n 777 --p 91 --moved 300", "recover x.csv y.csv --out matched",
	} {
		var seconds []float64
		for _, without := range []string{"", "cpu.fma=off", "cpu.fma=off,cpu.avx2=off,cpu.avx=off"} {
			dir := b.folder()
			check(os.CopyFS(dir, os.DirFS(inputs)))
			check(os.Setenv("GODEBUG", without))
			seconds = append(seconds, phaselab(dir, "%s", command).cpu)
		}
		report(command, "%.3g core-s; without FMA %.1fx, without AVX %.1fx", seconds[0], seconds[1]/seconds[0], seconds[2]/seconds[0])
	}
}
