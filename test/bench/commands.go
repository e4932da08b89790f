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
		"predict --n 37 --m 3", "predict --n 199999 --m 4099 --spectrum 3,1,0.2", "predict --n 777 --p 91 --moved 300",
		"risk --d 17", "risk --d 100000 --kappa 1e12",
	} {
		report(command, "%v", phaselab(dir, "%s", command))
	}
	for _, c := range []struct{ n, m, moved int }{{307, 5, 31}, {2003, 47, 1001}, {20_000, 1, 2000}, {20_000, 64, 10_000}} {
		law := regression(c.n, c.m, 0.05)
		law.Signal = model.Gaussian
		d := model.NewSource(isa.Default(), 1, law).Draw(c.moved, 0, 0)
		writeCSV(filepath.Join(dir, "x.csv"), "x", d.X)
		writeCSV(filepath.Join(dir, "y.csv"), "y", d.Y)
		report(fmt.Sprintf("recover, n = %d, p = m = %d, %d moved", c.n, c.m, c.moved), "%v", phaselab(dir, "recover x.csv y.csv --out matched"))
	}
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
