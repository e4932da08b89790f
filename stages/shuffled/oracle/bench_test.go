package oracle

import (
	"fmt"
	"testing"

	"phaselab/internal/isa"
	"phaselab/internal/matrix"
	"phaselab/internal/random"
	"phaselab/stages/shuffled/model"
)

// BenchmarkTrial times a whole trial, and reports the part spent after the draws.
func BenchmarkTrial(b *testing.B) {
	for _, size := range [][2]int{
		{100, 20}, {500, 1}, {500, 2}, {500, 5}, {500, 20}, {500, 100}, {500, 1000}, {2000, 20}, {2000, 100}, {20000, 1}, {20000, 2}, {20000, 20},
	} {
		n, m := size[0], size[1]
		b.Run(fmt.Sprintf("n=%d/m=%d", n, m), func(b *testing.B) {
			shard := Shard{Seed: 1, Setting: Setting{n, m, model.Spectrum{1}, model.Gauss}}
			x, w := matrix.New(n, m), matrix.New(n, m)
			generator, solver, sig := random.New(isa.Default()), newSolver(isa.Default(), n), newSignal(shard.Setting)
			solving := 0.0
			for trial := 0; b.Loop(); trial++ {
				shard.draw(generator, trial, x, w)
				start := b.Elapsed()
				solver.criticalSNR(sig, x, w)
				solving += float64(b.Elapsed() - start)
			}
			b.ReportMetric(solving/float64(b.N), "solve-ns/op")
			b.ReportMetric(1e9*shard.TrialSeconds(), "model-ns/op")
		})
	}
}
