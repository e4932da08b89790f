package recovery

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"phaselab/internal/linkage"
)

// lab generates an intact pair of tables, without their headers. Y's signal has variance about p.
func lab(n, p, m int, noise float64) (x, y [][]string) {
	r := rand.New(rand.NewPCG(1, 2))
	slopes := make([]float64, p*m)
	for k := range slopes {
		slopes[k] = r.NormFloat64()
	}
	for range n {
		var xs, ys []string
		sums := make([]float64, m)
		for k := range p {
			v := r.NormFloat64()
			xs = append(xs, fmt.Sprintf("%.4f", v))
			for c := range sums {
				sums[c] += v * slopes[k*m+c]
			}
		}
		for _, v := range sums {
			ys = append(ys, fmt.Sprintf("%.4f", v+noise*r.NormFloat64()))
		}
		x, y = append(x, xs), append(y, ys)
	}
	return x, y
}

func number(cell string) float64 {
	v, _ := strconv.ParseFloat(cell, 64)
	return v
}

// request names the columns x1, x2, … and y1, y2, …, after those that are named already.
func request(t *testing.T, x, y [][]string, named ...string) Request {
	file := func(letter string, rows [][]string) Source {
		header := slices.Clone(named)
		for len(header) < len(rows[0]) {
			header = append(header, letter+strconv.Itoa(len(header)-len(named)+1))
		}
		return source(t, append([][]string{header}, rows...))
	}
	return Request{X: file("x", x), Y: file("y", y), Estimator: linkage.Alternating}
}

func labelled(rows [][]string, label func(row int) string) (out [][]string) {
	for row, cells := range rows {
		out = append(out, append([]string{label(row)}, cells...))
	}
	return out
}

func says(t *testing.T, j *Join, wants ...string) {
	t.Helper()
	text := j.Summary().Text()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("want %q in:\n%s", want, text)
		}
	}
}

func TestAuditByID(t *testing.T) {
	x, y := lab(100, 8, 12, 0.3)
	y[10], y[50], y[71] = y[50], y[10], y[70]
	mouse := func(row int) string { return "M" + strconv.Itoa(100+row) }
	x, y = labelled(x, mouse)[1:], labelled(y, mouse)[:99]
	y[5][0] = "m105"
	slices.Reverse(y)
	r := request(t, x, y, "mouse")
	says(t, run(t, r), "Paired by ID: X's mouse", "only in X:   M199", "only in Y:   M100", "95 kept, 2 moved, 1 unsure, 1 unmatched",
		"- M150 and M110 are swapped\n      M150 fits M110 best", "- Y's M171 looks like a second sample of M170")
	r.X.ID, r.Y.ID = NoID, NoID
	says(t, run(t, r), "of Y are in reversed order")
}

func TestRowNumbersAreNotIDs(t *testing.T) {
	x, y := lab(40, 3, 3, 0.1)
	for name, label := range map[string]func(int) string{
		"id":    func(row int) string { return strconv.Itoa(row + 1) },
		"index": func(row int) string { return strconv.Itoa(39 - row) },
	} {
		if s := run(t, request(t, labelled(x, strconv.Itoa), labelled(y, label), name)).Summary(); s.X.ID != "" || s.Kept != 40 {
			t.Errorf("%s:\n%s", name, s.Text())
		}
	}
}

func TestCategoriesArePredictors(t *testing.T) {
	x, y := lab(90, 1, 2, 0.01)
	site := func(row int) string { return []string{"B", "A", "=C", "b"}[row%4] }
	for row := 1; row < len(y); row += 4 {
		y[row][0] = fmt.Sprint(number(y[row][0]) + 5)
	}
	r := request(t, labelled(x, site), labelled(y, site), "site")
	j := run(t, r)
	lines := parse(t, j.coefficientsCSV())
	for k, want := range []struct {
		term  string
		value float64
	}{{"site='=C", 0}, {"site=A", 5}, {"site=B", 0}} {
		if line := lines[k+2]; line[0] != want.term || math.Abs(number(line[1])-want.value) > 0.02 {
			t.Errorf("%v, want %v", line, want)
		}
	}
	for name, change := range map[string]func(*Request){
		"blocks":       func(r *Request) { r.X.Block, r.Y.Block = "site", "site" },
		"chosen":       func(r *Request) { r.X.Columns = "x1" },
		"coefficients": func(r *Request) { r.Estimator, r.Coefficients = linkage.Oracle, save(t, []byte("term,y2\nx1,1\n")) },
	} {
		other := r
		change(&other)
		if got := run(t, other).predictors(); !slices.Equal(got, []string{interceptName, "x1"}) {
			t.Errorf("%s: %v", name, got)
		}
	}
}

func TestEmptyCellsCostNoRow(t *testing.T) {
	x, y := lab(60, 10, 40, 0.3)
	y[3], y[30] = y[30], y[3]
	for row := range y {
		y[row][row%40] = ""
	}
	x[8][2] = "NA"
	says(t, run(t, request(t, x, y)), "58 kept, 2 moved", "in 60 of the rows, which still take part", "row 4 and row 31 are swapped")
}

func TestOrdersAreNamed(t *testing.T) {
	const n = 192
	x, y := lab(n, 3, 2, 0.3)
	var text, plate, halves, subset []int
	for row := range n {
		text, plate, halves = append(text, row), append(plate, row/96*96+row%8*12+row%96/8), append(halves, row/2+row%2*n/2)
		if row*row%7 != 2 {
			subset = append(subset, row)
		}
	}
	slices.SortFunc(text, func(a, b int) int { return strings.Compare(strconv.Itoa(a+1), strconv.Itoa(b+1)) })
	for want, rows := range map[string][]int{"Y is in the order of numbers sorted as text": text, "Y goes down the columns of 96-well plates": plate,
		"X has 2 parts": halves, "of X's 192 rows, in order": subset} {
		var shuffled [][]string
		for _, row := range rows {
			shuffled = append(shuffled, y[row])
		}
		j, wrong := run(t, request(t, x, shuffled)), 0
		for i, p := range j.pairs {
			wrong += count(p.Partner != rows[i])
		}
		if says(t, j, "Trusted", want); wrong > len(rows)/20 {
			t.Errorf("%s: %d wrong", want, wrong)
		}
	}
}

func TestSorts(t *testing.T) {
	byFirst := func(rows [][]string) [][]string {
		return slices.SortedFunc(slices.Values(rows), func(a, b []string) int { return int(math.Copysign(1, number(a[0])-number(b[0]))) })
	}
	x, y := lab(200, 3, 1, 0.3)
	var alone, together [][]string
	for row, cells := range byFirst(x) {
		alone, together = append(alone, []string{cells[0], x[row][1], x[row][2]}), append(together, slices.Concat(y[row], x[row]))
	}
	says(t, run(t, request(t, alone, y)), "x1 in ", "seems to have been sorted on its own")

	x, y = nil, nil
	for _, cells := range byFirst(together) {
		x, y = append(x, cells[1:]), append(y, cells[:1])
	}
	if j := run(t, request(t, x, y)); !j.trusted() || j.Summary().Kept < 150 || strings.Contains(j.Summary().Text(), "on its own") {
		t.Errorf("sorted together:\n%s", j.Summary().Text())
	}

	x, y = lab(150, 1, 1, 0.3)
	says(t, run(t, request(t, byFirst(x), byFirst(y))), "NOT TRUSTED")
}

func TestAStretchThatReadsDifferentlyIsNamed(t *testing.T) {
	x, y := lab(200, 2, 2, 0.1)
	for _, cells := range y[100:130] {
		cells[0] = fmt.Sprint(number(cells[0]) + 3)
	}
	j := run(t, request(t, x, y))
	says(t, j, "no row is shown to be misplaced", "rows 101-130 of Y read differently", " 0 moved", "Suspects: 0. Outliers: 30.", "plain least squares")
}

func TestWeakFileGetsNoCleanBillAndAKnownShareCorrectsIt(t *testing.T) {
	x, y := lab(1000, 1, 1, 0.2)
	r := request(t, x, y)
	want := run(t, r).fits.ours.Coefficients.At(1, 0)
	rand.New(rand.NewPCG(1, 1)).Shuffle(250, func(a, b int) { y[a], y[b] = y[b], y[a] })
	r = request(t, x, y)
	r.MovedShare = 0.25
	j := run(t, r)
	says(t, j, "this is no clean bill: this file would reveal 0% of swaps", "corrected for 25% of mismatched rows")
	line := parse(t, j.estimatesCSV())[2]
	if ours, se, given := number(line[2]), number(line[3]), number(line[4]); math.Abs(ours-want) > 2*se || math.Abs(given/want-0.75) > 0.05 {
		t.Errorf("%v, and the slope is %v", line, want)
	}
}
