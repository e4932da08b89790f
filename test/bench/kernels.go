//go:build unix

package main

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"phaselab/internal/numeric/assign"
	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
	"phaselab/stages/shuffled/model"
	"phaselab/stages/shuffled/theory"
)

func regression(n, m int, noise float64) model.Regression {
	return model.Regression{N: n, P: m, M: m, Signal: model.Diagonal, Spectrum: model.Spectrum{1}, Design: model.Gauss, Noise: noise}
}

// solver gives both sides the same stored matrices: the oracle's at and below its threshold, and those of (18) at its pole.
func (b *bench) solver() {
	const m = 100
	product := matrix.NewMultiplier(isa.Default())
	for _, n := range []int{500, 2000, 5000} {
		costs := matrix.New(n, n) // Column i holds row i of the costs.
		set := func(y, x matrix.Dense) []float64 {
			clear(costs.Data)
			product.AddMul(costs, -1, x.N(), y.T())
			return costs.Data
		}
		for _, share := range []float64{1, 0.5} {
			snr := share * theory.Remark4(n, m, nil)
			d := model.NewSource(isa.Default(), 1, regression(n, m, 1/snr)).Draw(n, 0, 0)
			b.solve(fmt.Sprintf("n = %d, oracle at %g of the threshold", n, share), n, set(d.Y, d.X))
		}
		d := model.NewSource(isa.Default(), 1, regression(n, m, 0)).Draw(int(float64(n)*theory.Pole(n, m)), 0, 0)
		estimate, fitted := matrix.New(m, m), matrix.New(n, m)
		product.Mul(estimate, d.Y.T(), d.X.N())
		product.Mul(fitted, d.Y.N(), estimate.N())
		b.solve(fmt.Sprintf("n = %d, (18) at the pole", n), n, set(fitted, d.X))
	}
}

func (b *bench) solve(what string, n int, costs []float64) {
	raw, err := binary.Append(nil, binary.NativeEndian, costs)
	check(err)
	path := filepath.Join(b.scratch, "costs")
	check(os.WriteFile(path, raw, 0o666))
	var peer struct{ Seconds, Cost float64 }
	check(json.Unmarshal(measure(exec.Command(b.python, "test/bench/solvers.py", path)).stdout, &peer))
	best := math.Inf(1)
	for spent := 0.0; spent < 0.3; {
		start := time.Now()
		solution, err := assign.Solve(context.Background(), assign.NewDense(n, n, costs))
		took := time.Since(start).Seconds()
		if check(err); math.Abs(solution.Cost/peer.Cost-1) > 1e-10 {
			log.Fatalf("%s: our least cost is %v and the peer's %v", what, solution.Cost, peer.Cost)
		}
		best, spent = min(best, took), spent+took
	}
	report(what, "%.3g ms; peer %.3g ms: %.1fx", 1e3*best, 1e3*peer.Seconds, peer.Seconds/best)
}

var rate = regexp.MustCompile(`([\d.]+) GFLOP/s`)

// product sets the packed product, packing included, beside a loop of nothing but its arithmetic.
func (b *bench) product() {
	best := func(pattern string) (most float64) {
		out := measure(exec.Command("go", "test", "./internal/numeric/matrix", "-run", "^$", "-benchtime", "300ms", "-count", "3", "-bench", pattern))
		for _, match := range rate.FindAllSubmatch(out.stdout, -1) {
			v, err := strconv.ParseFloat(string(match[1]), 64)
			check(err)
			most = max(most, v)
		}
		return most
	}
	for _, set := range isa.Available()[1:] {
		peak, ours := best("Peak/"+string(set)), best("Mul/"+string(set)+"/^500x500x500NT")
		if peak == 0 {
			report(string(set)+", 500×500×500", "%.0f GFLOP/s; the peak is not measured here", ours)
		} else {
			report(string(set)+", 500×500×500", "%.0f GFLOP/s; peak %.0f: %.0f%%", ours, peak, 100*ours/peak)
		}
	}
}
