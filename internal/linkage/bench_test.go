package linkage

import (
	"fmt"
	"testing"
)

func BenchmarkMatch(b *testing.B) {
	for _, p := range []int{75, 200} {
		for _, c := range []struct{ noise, moved float64 }{{0, 0.3}, {0, 0.7}, {0, 0.85}, {1, 0.5}, {0, 1}} {
			b.Run(fmt.Sprintf("p=%d/noise=%g/moved=%g", p, c.noise, c.moved), func(b *testing.B) {
				r := source(1)
				d, _ := linear(r, 500, p, p, c.noise)
				d = d.moved(r, c.moved)
				right := 0
				for b.Loop() {
					match, err := Match(b.Context(), d.problem())
					if err != nil {
						b.Fatal(err)
					}
					right = agreeing(match, d.truth)
				}
				b.ReportMetric(float64(right), "right")
			})
		}
	}
}

func BenchmarkLarge(b *testing.B) {
	for _, c := range []struct {
		p, m  int
		moved float64
	}{{64, 64, 0.5}, {64, 64, 1}, {5, 1, 0.1}} {
		b.Run(fmt.Sprintf("m=%d/moved=%g", c.m, c.moved), func(b *testing.B) {
			r := source(1)
			d, _ := linear(r, 20_000, c.p, c.m, 0.3)
			d = d.moved(r, c.moved)
			p := d.problem()
			p.Jobs = 2
			var o outcome
			for b.Loop() {
				o = d.solve(b, p)
			}
			b.ReportMetric(float64(o.right), "right")
		})
	}
}

func agreeing(a, b []int) int {
	count := 0
	for i := range a {
		if a[i] == b[i] {
			count++
		}
	}
	return count
}
