package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"phaselab/internal/cli"
	"phaselab/internal/published"
)

// Every published point of Figure 1 agrees as printed, and none does once it is moved well outside its bar.
func TestMovedRiskPointsAreCaught(t *testing.T) {
	dir := t.TempDir()
	run := func(wantStatus int, args ...string) string {
		t.Helper()
		var out bytes.Buffer
		args = append(args, "--cache", filepath.Join(dir, "cache"), "--out", filepath.Join(dir, "out"))
		if status := cli.Main(source, args, &out, io.Discard); status != wantStatus {
			t.Fatalf("%v ended with %d, want %d:\n%s", args, status, wantStatus, &out)
		}
		return out.String()
	}
	if out := run(0, "run", "descent-figure1"); !strings.Contains(out, "138 compared: 138 reproduced") {
		t.Error(out)
	}
	points, err := published.Embedded(os.DirFS("results/published")).Figure1()
	if err != nil {
		t.Fatal(err)
	}
	for _, bars := range []float64{-4, 4} {
		text := []byte("panel,log10_kappa,n,empirical,halfwidth\n")
		for _, p := range points {
			bar := max(p.HalfWidth, 1e-4)
			if p.Panel == "b" && p.N < 100 {
				bar = 0.02 // Those bars are not errors: three of the true ones come to about this.
			}
			text = fmt.Appendf(text, "%s,%g,%d,%g,%g\n", p.Panel, p.Log10Kappa, p.N, p.Value+bars*bar, p.HalfWidth)
		}
		if err := os.WriteFile(filepath.Join(dir, "descent-figure1.csv"), text, 0o666); err != nil {
			t.Fatal(err)
		}
		if out := run(3, "diff", "--published", dir); !strings.Contains(out, "134 points: 134 different") {
			t.Errorf("moved by %g bars: %s", bars, out)
		}
	}
}
