//go:build unix

package main

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
	"phaselab/stages/shuffled/model"
)

// commands times each command on a small and a large input. The artifact part has the default profile.
func (b *bench) commands() {
	dir := b.folder()
	for _, command := range []string{
		"run tables --profile quick", "run figures --profile quick", "run checks --profile quick", "run descent --profile quick",
		"status table1 --profile quick", "status all --profile paper", "diff --profile quick",
		"simulate --n 37 --m 3", "simulate --n 1237 --m 211 --spectrum 3,1,0.2 --trials 250",
		"simulate --n 20000 --m 100 --trials 20", "simulate --n 20000 --m 1 --trials 250",
		"simulate --n 20000 --p 64 --moved 10000 --snr 5 --trials 2",
		"risk --d 17", "risk --d 100000 --kappa 1e12",
	} {
		report(command, "%v", phaselab(dir, "%s", command))
	}
}

func (b *bench) predict() {
	for _, flags := range []string{"--n 37 --m 3", "--n 199999 --m 4099 --spectrum 3,1,0.2", "--n 777 --p 91 --moved 300", "--n 99991 --p 3001 --moved 40000"} {
		report("predict "+flags, "%v", phaselab(b.folder(), "predict %s", flags))
	}
}

func (b *bench) recover() {
	for _, c := range []struct{ n, m, moved int }{{307, 5, 31}, {2003, 47, 1001}, {20_000, 1, 2000}, {20_000, 64, 10_000}} {
		dir := b.folder()
		writeShuffled(dir, c.n, c.m, c.moved)
		report(fmt.Sprintf("recover, n = %d, p = m = %d, %d moved", c.n, c.m, c.moved), "%v", phaselab(dir, "recover x.csv y.csv --out matched"))
	}
}

// writeShuffled saves a regression with a Gaussian B as x.csv and y.csv.
func writeShuffled(dir string, n, m, moved int) {
	law := regression(n, m, 0.05)
	law.Signal = model.Gaussian
	d := model.NewSource(isa.Default(), 1, law).Draw(moved, 0, 0)
	writeCSV(filepath.Join(dir, "x.csv"), "x", d.X)
	writeCSV(filepath.Join(dir, "y.csv"), "y", d.Y)
}

func writeCSV(path, prefix string, d matrix.Dense) {
	f, err := os.Create(path)
	check(err)
	w, line := csv.NewWriter(f), make([]string, d.Cols)
	for i := -1; i < d.Rows; i++ {
		for j := range line {
			if line[j] = prefix + strconv.Itoa(j+1); i >= 0 {
				line[j] = strconv.FormatFloat(d.At(i, j), 'f', 6, 64)
			}
		}
		check(w.Write(line))
	}
	w.Flush()
	check(w.Error())
	check(f.Close())
}
