package oracle

import (
	"fmt"
	"testing"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/numeric/matrix"
	"phaselab/pipeline/random"
	"phaselab/stages/shuffled/model"
)

// BenchmarkTrial times a whole trial, and reports the part spent after the draws.
func BenchmarkTrial(b *testing.B) {
	for _, size := range [][2]int{
		{100, 20}, {333, 37}, {500, 1}, {500, 2}, {500, 5}, {500, 20}, {500, 100}, {600, 150}, {500, 1000}, {2000, 20}, {2000, 100}, {20000, 1}, {20000, 2}, {20000, 20},
	} {
		n, m := size[0], size[1]
		b.Run(fmt.Sprintf("n=%d/m=%d", n, m), func(b *testing.B) {
			shard := Shard{Seed: 1, Setting: Setting{n, m, model.Spectrum{1}, model.Gauss}}
			x, w := matrix.New(n, m), matrix.New(n, m)
			generator, solver := random.New(isa.Default()), newSolver(isa.Default(), n)
			families, snr := group([]signal{newSignal(shard.Setting)}), make([]float64, 1)
			solving := 0.0
			for trial := 0; b.Loop(); trial++ {
				shard.draw(generator, trial, x, w)
				start := b.Elapsed()
				solver.solve(families, x, w, snr)
				solving += float64(b.Elapsed() - start)
			}
			b.ReportMetric(solving/float64(b.N), "solve-ns/op")
			b.ReportMetric(1e9*shard.TrialSeconds(), "model-ns/op")
		})
	}
}

// BenchmarkBatch times one draw of all the cells that share it in Tables 1 and 2.
func BenchmarkBatch(b *testing.B) {
	wide := []int{100, 110, 120, 130, 140, 150}
	for _, table := range []struct {
		name    string
		n       int
		widths  []int
		spectra []model.Spectrum
	}{
		{"table1", 500, append([]int{20, 30, 40, 50, 60, 70}, wide...), []model.Spectrum{{1}}},
		{"table2", 600, wide, []model.Spectrum{{1, 0.5}, {1, 0.75}}},
	} {
		for _, turns := range []int{0, 50, 125} {
			b.Run(fmt.Sprint(table.name, "/turns=", turns), func(b *testing.B) {
				var shards []Shard
				for _, spectrum := range table.spectra {
					for _, m := range table.widths {
						setting := Setting{table.n, m, spectrum, model.Gauss}
						if turns == 0 || setting.MostTurns(125, 50) == turns {
							shards = append(shards, Shard{Seed: 1, Setting: setting, Count: b.N, Turns: turns})
						}
					}
				}
				if _, err := (Shard{}).RunBatch(b.Context(), shards); err != nil {
					b.Fatal(err)
				}
			})
		}
	}
}
