package script

import (
	"bytes"
	"encoding/csv"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"phaselab/tables"
)

// These tables hold counts, percentiles and z-scores, which vary with the seed but print no error.
func TestSeedsAgreeAndShiftsAreCaught(t *testing.T) {
	names, dir := []string{"check-message-passing", "descent-surrogate", "descent-determinants"}, t.TempDir()
	run := func(wantStatus int, seed string, args ...string) string {
		t.Helper()
		return phaselab(t, wantStatus, append(args, "--profile", "quick", "--seed", seed, "--cache", filepath.Join(dir, "cache"), "--out", filepath.Join(dir, seed))...)
	}
	for _, seed := range []string{"1", "2"} {
		run(0, seed, append([]string{"run"}, names...)...)
	}
	other := filepath.Join(dir, "2")
	run(0, "1", "diff", "--against", other)
	for _, name := range names {
		doubleSimulated(t, filepath.Join(other, "tables", name+".csv"))
	}
	out := run(3, "1", "diff", "--against", other)
	for _, name := range names {
		if !strings.Contains(out, "different: "+name+", row") {
			t.Errorf("%s passed with its values doubled", name)
		}
	}
}

// doubleSimulated doubles each value of a table's CSV that has a standard error.
func doubleSimulated(t *testing.T, path string) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	lines, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range lines {
		if value, err := strconv.ParseFloat(line[2], 64); err == nil && line[4] != "" {
			line[2] = tables.Number(2 * value).String()
		}
	}
	if err := os.WriteFile(path, tables.EncodeCSV(lines), 0o666); err != nil {
		t.Fatal(err)
	}
}
