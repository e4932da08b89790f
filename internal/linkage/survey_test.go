//go:build survey

package linkage

import (
	"encoding/csv"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"phaselab/internal/numeric/matrix"
)

// The surveys print the tables of docs/math/recover-method.md. MFEAT names a folder
// with mfeat-{fac,kar,pix}.csv, and SEED a first seed.

func features(t *testing.T, name string) matrix.Dense {
	file, err := os.Open(filepath.Join(os.Getenv("MFEAT"), "mfeat-"+name+".csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	records, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	a := matrix.New(len(records)-1, len(records[0]))
	for i, record := range records[1:] {
		for k, cell := range record {
			v, err := strconv.ParseFloat(cell, 64)
			if err != nil {
				t.Fatal(err)
			}
			a.Set(i, k, v)
		}
	}
	return a
}

func digits(t *testing.T, x, y string) pair {
	d := pair{x: features(t, x), y: features(t, y)}
	d.truth = indices(d.y.Rows)
	return d
}

// survey prints one line about several draws of a problem.
func survey(t *testing.T, name string, draws int, draw func(seed int) (pair, Problem)) {
	first, _ := strconv.Atoi(os.Getenv("SEED"))
	var rows, before, right, confident, wrong, trusted, worse int
	least := 1.0
	for seed := first; seed < first+draws; seed++ {
		d, p := draw(seed)
		o := d.solve(t, p)
		rows, before, right = rows+d.y.Rows, before+o.before, right+o.right
		confident, wrong = confident+o.confident, wrong+o.confidentWrong
		least = min(least, float64(o.right)/float64(d.y.Rows))
		if o.Verdict == Trusted {
			trusted++
		}
		if o.right < o.before {
			worse++
		}
	}
	share := func(count int) float64 { return 100 * float64(count) / float64(rows) }
	fmt.Printf("%-28s right %5.1f -> %6.2f (least %6.2f) confident %5.1f (wrong %d) trusted %d/%d worse %d\n",
		name, share(before), share(right), 100*least, share(confident), wrong, trusted, draws, worse)
}

func plain(d pair) (pair, Problem) { return d, d.problem() }

func TestSurveyLimit(t *testing.T) {
	d := digits(t, "fac", "kar")
	for _, share := range []float64{0, 0.5, 0.8, 0.9, 0.95, 0.97, 1} {
		survey(t, fmt.Sprint("fac-kar ", share), 3, func(seed int) (pair, Problem) { return plain(d.moved(source(seed), share)) })
	}
}

// With every row moved, views of the same digits can be aligned well and wrongly.
func TestSurveyShuffled(t *testing.T) {
	for _, v := range [][2]string{{"fac", "kar"}, {"pix", "kar"}, {"kar", "fac"}} {
		d := digits(t, v[0], v[1])
		survey(t, fmt.Sprint(v, " 500 rows"), 4, func(seed int) (pair, Problem) {
			r := source(seed)
			rows := r.Perm(d.y.Rows)[:500]
			return plain(d.withX(rows).withY(rows).moved(r, 1))
		})
	}
}

func TestSurveyViews(t *testing.T) {
	for _, v := range [][2]string{{"kar", "fac"}, {"fac", "pix"}, {"pix", "fac"}, {"kar", "pix"}, {"pix", "kar"}} {
		d := digits(t, v[0], v[1])
		for _, share := range []float64{0.5, 0.9} {
			survey(t, fmt.Sprint(v, share), 1, func(seed int) (pair, Problem) { return plain(d.moved(source(seed), share)) })
		}
	}
}

func TestSurveySubsets(t *testing.T) {
	views := []pair{digits(t, "fac", "kar"), digits(t, "kar", "pix"), digits(t, "pix", "fac")}
	for _, c := range []struct{ n, p, m int }{{1000, 60, 1}, {1000, 60, 3}, {1000, 60, 5}, {1000, 10, 10}, {1000, 30, 20}, {150, 30, 20}, {300, 64, 64}} {
		for _, share := range []float64{0, 0.1, 0.5, 1} {
			survey(t, fmt.Sprint(c, share), 6, func(seed int) (pair, Problem) {
				r, d := source(seed), views[seed%3]
				rows := r.Perm(d.y.Rows)[:c.n]
				slices.Sort(rows)
				d = d.withX(rows).withY(rows)
				d.x, d.y = pick(d.x, r.Perm(d.x.Cols)[:c.p]), pick(d.y, r.Perm(d.y.Cols)[:c.m])
				return plain(d.moved(r, share))
			})
		}
	}
}

func TestSurveyOrder(t *testing.T) {
	wide := digits(t, "fac", "kar")
	narrow := wide
	narrow.y = wide.y.Block(0, 0, wide.y.Rows, 1)
	all := indices(wide.y.Rows)
	for _, d := range []pair{wide, narrow} {
		for _, c := range misjoins(d) {
			survey(t, fmt.Sprint(c.name, " m=", d.y.Cols), 1, func(int) (pair, Problem) { return plain(c.pair) })
		}
	}
	survey(t, "other digits", 1, func(int) (pair, Problem) { return plain(wide.withX(all[:997]).withY(all[997:])) })
	for _, size := range []int{4, 20, 200} {
		survey(t, fmt.Sprint("blocks of ", size), 1, func(seed int) (pair, Problem) { return wide.blocked(source(seed), size) })
	}
}

func TestSurveyGenerated(t *testing.T) {
	for _, name := range slices.Sorted(maps.Keys(bends)) {
		for _, m := range []int{1, 3, 5} {
			for _, share := range []float64{0, 0.05, 0.2, 1} {
				survey(t, fmt.Sprint(name, " m=", m, " ", share), 9, func(seed int) (pair, Problem) {
					r := source(seed)
					d, _ := linear(r, 400, 5, m, []float64{0.03, 0.2, 0.6}[seed%3])
					d = d.bent(r, bends[name])
					return plain(d.moved(r, share))
				})
			}
		}
	}
}
