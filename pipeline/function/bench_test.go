package function

import (
	"os"
	"path/filepath"
	"testing"

	"phaselab/internal/numeric/matrix"
)

// BenchmarkCall times what a call adds to a trial at n = 500 and p = m = 100, with a function that does nothing.
func BenchmarkCall(b *testing.B) {
	for _, file := range [][2]string{
		{"f.py", "import numpy\ndef f(X, Y): return numpy.arange(len(Y))"},
		{"f.R", "f <- function(X, Y) seq_len(nrow(Y))"},
	} {
		b.Run(file[0], func(b *testing.B) {
			path, f, x := filepath.Join(b.TempDir(), file[0]), Function{File: file[0], Name: "f"}, Matrix(matrix.New(500, 100))
			if err := os.WriteFile(path, []byte(file[1]), 0o666); err != nil {
				b.Fatal(err)
			}
			script, _ := Read(path)
			pool := &Pool{Scripts: map[Function]Script{f: script}, Printed: func(string) {}}
			ctx := pool.In(b.Context())
			defer pool.Close(ctx)
			if _, err := f.Call(ctx, 1, x, x); err != nil {
				b.Skip(err)
			}
			for b.Loop() {
				if _, err := f.Call(ctx, 1, x, x); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
