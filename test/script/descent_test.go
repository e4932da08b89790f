package script

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"phaselab/internal/sheet"
	"phaselab/pipeline/verdict"
)

// Figure 1 of the second paper agrees as printed. Raised by a tenth, every one of its six curves differs.
func TestRaisedCurvesOfDoubleDescentAreCaught(t *testing.T) {
	dir := t.TempDir()
	folders := []string{"--cache", filepath.Join(dir, "cache"), "--out", filepath.Join(dir, "out")}
	phaselab(t, 0, append(folders, "run", "descent-figure1")...)
	phaselab(t, 0, append(folders, "diff")...)

	file, err := sheet.Read("../../results/published/descent-figure1.csv")
	if err != nil {
		t.Fatal(err)
	}
	records, err := file.Records("panel", "log10_kappa", "n", "empirical", "halfwidth")
	if err != nil {
		t.Fatal(err)
	}
	text := []byte("panel,log10_kappa,n,empirical,halfwidth\n")
	for _, r := range records {
		v, err := r.Numbers("log10_kappa", "n", "empirical", "halfwidth")
		if err != nil {
			t.Fatal(err)
		}
		if v[2] != 1 { // A point that is exactly 1 would be caught for another reason.
			v[2] *= 1.1
		}
		text = fmt.Appendf(text, "%s,%g,%g,%g,%g\n", r.Text("panel"), v[0], v[1], v[2], v[3])
	}
	if err := os.WriteFile(filepath.Join(dir, "descent-figure1.csv"), text, 0o666); err != nil {
		t.Fatal(err)
	}
	var answer struct{ Findings []verdict.Finding }
	if err := json.NewDecoder(strings.NewReader(phaselab(t, 3, append(folders, "diff", "--json", "--published", dir)...))).Decode(&answer); err != nil {
		t.Fatal(err)
	}
	if different := verdict.Count(answer.Findings, verdict.Different); different != 6 {
		t.Errorf("%d curves differ", different)
	}
}
