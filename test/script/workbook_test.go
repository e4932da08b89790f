package script

import (
	"errors"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func TestTheUserIsToldOfHiddenRows(t *testing.T) {
	dir, book, draws := t.TempDir(), excelize.NewFile(), rand.New(rand.NewPCG(1, 2))
	path := filepath.Join(dir, "book.xlsx")
	errs := []error{book.SetSheetRow("Sheet1", "A1", &[]string{"eigenvalue", "b", "c", "d"})}
	for line := 2; line <= 61; line++ {
		a, b := draws.Float64(), draws.Float64()
		row := []float64{a, b, a + b + draws.Float64()/1000, a - b + draws.Float64()/1000}
		errs = append(errs, book.SetSheetRow("Sheet1", "A"+strconv.Itoa(line), &row), book.SetRowVisible("Sheet1", line, line%20 != 0))
	}
	if err := errors.Join(append(errs, book.SaveAs(path))...); err != nil {
		t.Fatal(err)
	}
	for _, command := range [][]string{{"risk", "--eigenvalues", path, "--n", "10"}, {"recover", path, path, "--x-columns", "1-2", "--y-columns", "3-4"}} {
		output := phaselab(t, 0, append(command, "--cache", filepath.Join(dir, "cache"), "--out", filepath.Join(dir, command[0]))...)
		if !strings.Contains(strings.Join(strings.Fields(output), " "), "3 hidden or filtered rows are read too") {
			t.Errorf("%s says nothing of them:\n%s", command[0], output)
		}
	}
}
