package commands

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"phaselab/internal/fault"
	"phaselab/internal/sheet"
	"phaselab/stages/descent"
)

func readEigenvalues(path string) (tau []float64, words string, err error) {
	const least, most = 1e-100, 1e100 // so that no sum or product overflows
	file, err := sheet.ReadPart(path, "", int(descent.D.Max))
	if err != nil {
		return nil, "", err
	}
	items, err := file.List("eigenvalue")
	if err != nil {
		return nil, "", err
	}
	if len(items) > int(descent.D.Max) {
		return nil, "", fault.Input("%s lists %d eigenvalues; the limit is %d", path, len(items), int(descent.D.Max))
	}
	tau = make([]float64, len(items))
	for i, item := range items {
		switch tau[i] = item.Value; {
		case item.Value <= 0:
			return nil, "", fault.Input("%s:%d: eigenvalue %d is %g, but all must be positive: leave out directions without variance, and any header that is a number", path, item.Line, i+1, item.Value)
		case !(least <= item.Value && item.Value <= most):
			return nil, "", fault.Input("%s:%d: eigenvalue %d is %g; it must be from %g to %g", path, item.Line, i+1, item.Value, least, most)
		}
	}
	words = fmt.Sprintf("the eigenvalues in %s, from %.4g down to %.4g", filepath.Base(path), slices.Max(tau), slices.Min(tau))
	words += emptyLines(file, items[0].Line, items[len(items)-1].Line)
	for _, note := range file.Notes {
		words += " (" + note + ")"
	}
	return tau, words, nil
}

// emptyLines names the gaps within a list, since each may be a lost value.
func emptyLines(file *sheet.Sheet, from, to int) string {
	var first, count int
	for i, row := range file.Rows[1:] {
		if next := file.Rows[i].Line + 1; from < next && next < row.Line && row.Line <= to {
			first, count = cmp.Or(first, next), count+row.Line-next
		}
	}
	switch count {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf(" (line %d is empty and is left out)", first)
	}
	return fmt.Sprintf(" (line %d and %d more are empty and are left out)", first, count-1)
}
