package blind

import (
	"fmt"
	"testing"

	"phaselab/internal/numeric/isa"
	"phaselab/stages/shuffled/model"
)

// BenchmarkTrial times a whole trial, mostly at the transition.
func BenchmarkTrial(b *testing.B) {
	for _, c := range []struct {
		n, p, m, moved int
		signal         model.Signal
		noise          float64
	}{
		{500, 100, 100, 360, model.Diagonal, 0}, {500, 100, 100, 100, model.Diagonal, 0}, {500, 100, 100, 500, model.Diagonal, 0},
		{1400, 50, 50, 1200, model.Diagonal, 0}, {1400, 100, 100, 1190, model.Diagonal, 0}, {1200, 300, 300, 855, model.Diagonal, 0},
		{800, 150, 150, 560, model.Gaussian, 0}, {500, 150, 400, 312, model.Gaussian, 0}, {500, 100, 100, 200, model.Diagonal, 1},
		{4000, 800, 800, 3120, model.Diagonal, 0}, {6400, 100, 100, 5950, model.Diagonal, 0}, {240, 12, 12, 100, model.Diagonal, 0.05}, {20000, 2, 2, 0, model.Diagonal, 0},
	} {
		b.Run(fmt.Sprintf("n=%d/p=%d/m=%d/h=%d/%s/noise=%g", c.n, c.p, c.m, c.moved, c.signal, c.noise), func(b *testing.B) {
			law := identity(c.n, c.p)
			law.M, law.Signal, law.Noise = c.m, c.signal, c.noise
			source, recovers := model.NewSource(isa.Default(), 1, law), Estimator{}.NewTest(law)
			recovered := 0.0
			for trial := 0; b.Loop(); trial++ {
				if recovers(source.DrawLazily(c.moved, 0, trial)) {
					recovered++
				}
			}
			b.ReportMetric(recovered/float64(b.N), "recovered")
			b.ReportMetric(1e9*Estimator{}.TestCost(law).Seconds, "model-ns/op")
		})
	}
}
