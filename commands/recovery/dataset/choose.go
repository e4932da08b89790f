package dataset

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"phaselab/internal/fault"
)

// Find returns the index of the column with a name or, failing that, a number from 1.
func (t *Table) Find(name string) (int, error) {
	name = strings.TrimSpace(name)
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		found := slices.DeleteFunc(slices.Clone(t.Columns), func(c Column) bool { return !same(c.Name(), name) })
		if len(found) == 1 {
			return found[0].Index, nil
		}
		if len(found) > 1 {
			return 0, fault.Input("%s:%d: columns %d and %d are both named %q: give a number", t.Name, t.HeaderLine, found[0].Index+1, found[1].Index+1, name)
		}
	}
	if j, err := strconv.Atoi(name); err == nil && 1 <= j && j <= len(t.Columns) {
		return j - 1, nil
	}
	return 0, fault.Input("%s: no column %q; its %d columns are %s", t.Name, name, len(t.Columns), Names(t.Columns))
}

// Choose returns, in the file's order, the columns in a list of names, numbers and ranges such as "age,4-7,a:f".
func (t *Table) Choose(list string) ([]int, error) {
	if j, err := t.Find(list); err == nil { // a name may hold a comma
		return []int{j}, nil
	}
	var chosen []int
	for item := range strings.SplitSeq(list, ",") {
		first, last, err := t.findRange(strings.TrimSpace(item))
		if err != nil {
			return nil, err
		}
		for j := first; j <= last; j++ {
			chosen = append(chosen, j)
		}
	}
	slices.Sort(chosen)
	return slices.Compact(chosen), nil
}

func (t *Table) findRange(item string) (first, last int, err error) {
	if first, err = t.Find(item); err == nil {
		return first, first, nil
	}
	for i := range item {
		for _, dash := range []string{"-", ":", ".."} {
			rest, found := strings.CutPrefix(item[i:], dash)
			if !found {
				continue
			}
			first, errFirst := t.Find(item[:i])
			last, errLast := t.Find(rest)
			if rest == "" {
				last, errLast = len(t.Columns)-1, nil
			}
			if errFirst == nil && errLast == nil {
				return min(first, last), max(first, last), nil
			}
		}
	}
	return 0, 0, err
}

// Names lists columns briefly: a long run of neighbours is given by its ends, and a long list is cut.
func Names(columns []Column) string {
	const longRun, most = 9, 16
	var parts []string
	for i := 0; i < len(columns); {
		if len(parts) == most {
			return fmt.Sprintf("%s and %d more", strings.Join(parts, ", "), len(columns)-i)
		}
		run := 1
		for i+run < len(columns) && columns[i+run].Index == columns[i].Index+run {
			run++
		}
		if run < longRun {
			parts, i = append(parts, clip(columns[i].Name())), i+1
		} else {
			parts, i = append(parts, clip(columns[i].Name())+" … "+clip(columns[i+run-1].Name())), i+run
		}
	}
	return strings.Join(parts, ", ")
}
