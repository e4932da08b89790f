package blind

import (
	"fmt"
	"testing"

	"phaselab/internal/numeric/isa"
	"phaselab/stages/shuffled/model"
)

// BenchmarkTrial times a whole trial before, at and past the transition, and reports the part spent after the draws.
func BenchmarkTrial(b *testing.B) {
	for _, size := range [][3]int{
		{500, 150, 250}, {500, 150, 320}, {500, 150, 500}, {500, 75, 375}, {500, 100, 360}, {1400, 100, 1190}, {1400, 50, 1100}, {1400, 300, 1000}, {20000, 1, 0}, {20000, 2, 0}, {20000, 5, 20000},
	} {
		n, p, moved := size[0], size[1], size[2]
		b.Run(fmt.Sprintf("n=%d/p=%d/h=%d", n, p, moved), func(b *testing.B) {
			setting := identity(n, p)
			source, recovers := model.NewSource(isa.Default(), 1, setting), Estimator{}.NewTest(setting)
			solving := 0.0
			for trial := 0; b.Loop(); trial++ {
				data := source.Draw(moved, 0, trial)
				start := b.Elapsed()
				recovers(data)
				solving += float64(b.Elapsed() - start)
			}
			b.ReportMetric(solving/float64(b.N), "solve-ns/op")
			b.ReportMetric(1e9*Estimator{}.TestCost(setting).Seconds, "model-ns/op")
		})
	}
}
