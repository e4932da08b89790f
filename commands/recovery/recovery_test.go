package recovery

import (
	"bytes"
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"phaselab/commands/recovery/dataset"
	"phaselab/internal/linkage"
	"phaselab/tables"
)

func parse(t *testing.T, data []byte) [][]string {
	t.Helper()
	lines, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

func save(t *testing.T, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "f.csv")
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func sample(t *testing.T) (x, y, truth [][]string) {
	files := Sample(1)
	return parse(t, files[0].Data), parse(t, files[1].Data), parse(t, files[2].Data)
}

func source(t *testing.T, lines [][]string) Source {
	return Source{Path: save(t, tables.EncodeCSV(lines)), HeaderLine: dataset.FindHeader}
}

func run(t *testing.T, r Request) *Join {
	t.Helper()
	j, err := Run(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	return j
}

func TestSampleIsRecovered(t *testing.T) {
	x, y, truth := sample(t)
	for _, block := range []string{"", "batch"} {
		r := Request{X: source(t, x), Y: source(t, y), Estimator: linkage.Alternating}
		r.X.Block, r.Y.Block = block, block
		j := run(t, r)
		for i, line := range parse(t, j.matchCSV()) {
			if !slices.Equal(line[:2], truth[i]) {
				t.Errorf("blocks %q: %v, want %v", block, line, truth[i])
			}
		}
		if s := j.Summary(); !s.Trusted || s.Moved != SampleMoved || s.Kept != SampleRows-SampleMoved {
			t.Errorf("blocks %q: %s", block, s.Text())
		}
	}
}

func TestEveryRowIsJoinedOnceAndKeepsItsNumber(t *testing.T) {
	x, y, truth := sample(t)
	x[3][5], y[7][4], y[9] = "", "lost", make([]string, len(y[9]))
	j := run(t, Request{X: source(t, x), Y: source(t, y), Estimator: linkage.Alternating})

	for i, line := range parse(t, j.matchCSV()) {
		want := truth[i]
		if i == 9 {
			want = []string{want[0], ""}
		}
		if !slices.Equal(line[:2], want) {
			t.Errorf("%v, want %v", line, want)
		}
	}
	const lead = 5
	joined := parse(t, j.joinedCSV())[1:]
	for k, side := range []struct {
		lines  [][]string
		offset int
	}{{x, lead}, {y, lead + len(x[0])}} {
		seen := map[int]bool{}
		for _, line := range joined {
			number, err := strconv.Atoi(line[2+k])
			if err != nil {
				continue
			}
			if want := side.lines[number-1]; seen[number] || !slices.Equal(line[side.offset:][:len(want)], want) {
				t.Errorf("line %d again, or not %v: %v", number, want, line)
			}
			seen[number] = true
		}
		if len(seen) != SampleRows {
			t.Errorf("%d of %d rows are in the join", len(seen), SampleRows)
		}
	}
}

func TestCoefficientsReadBack(t *testing.T) {
	x, y, _ := sample(t)
	x[0][4], y[0][3] = "=sum", "400"
	r := Request{X: source(t, x), Y: source(t, y), Estimator: linkage.Alternating}
	j := run(t, r)
	xs, ys, err := readSides(r.X, r.Y)
	if err != nil {
		t.Fatal(err)
	}
	b, intercept, err := readCoefficients(save(t, j.coefficientsCSV()), xs, ys)
	if err != nil || !slices.Equal(known(linkage.Problem{X: j.x.values, Y: j.y.values, Coefficients: b, Intercept: intercept}).Coefficients.Data, j.fits.ours.Coefficients.Data) {
		t.Errorf("%v, %v, %v; wrote %s", b, intercept, err, j.coefficientsCSV())
	}
}

func TestFormsOfCoefficients(t *testing.T) {
	read := func(text string) ([]float64, error) {
		x, y, err := readSides(
			source(t, parse(t, []byte("a,b,c\n1.5,2.5,0.5\n3.5,1.5,4.5\n"))),
			source(t, parse(t, []byte("u,v\n1.5,2.5\n3.5,1.5\n"))))
		if err != nil {
			t.Fatal(err)
		}
		b, _, err := readCoefficients(save(t, []byte(text)), x, y)
		// The matrix follows the file's order; put it in the tables'.
		sorted := make([]float64, len(b.Data))
		for k := range b.Data {
			i, c := k%b.Rows, k/b.Rows
			sorted[y.terms[c].column*b.Rows+x.terms[i].column] = b.At(i, c)
		}
		return sorted, err
	}
	for _, text := range []string{
		"1,2\n3,4\n5,6\n",
		"1 2\n3 4\n5 6\n",
		"v;u\n2,0;1\n4;3\n6;5\n",
		"0,1\n1,2\n3,4\n5,6\n",
		",0,1\n0,1,2\n1,3,4\n2,5,6\n",
		",0,1\na,1,2\nb,3,4\nc,5,6\n",
		"\"\",\"V1\",\"V2\"\n\"1\",1,2\n\"2\",3,4\n\"3\",5,6\n",
		"Fit of May\nterm,v,u\nc,6,5\n(Intercept),9,9\na,2,1\nb,4,3\n",
	} {
		if got, err := read(text); err != nil || !slices.Equal(got, []float64{1, 3, 5, 2, 4, 6}) {
			t.Errorf("%q: %v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"1,3,5\n2,4,6\n":                  "are 2×3 and must be 3×2",
		"1,2\n3\n5,6\n":                   "f.csv:2: 1 coefficients where the lines above have 2",
		"1,2\n3,inf\n5,6\n":               `f.csv:2: "inf" is not a finite number`,
		"term,u,v\na,1,2\nb,3,4\nz,5,6\n": `names "z"`,
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", text, err, want)
		}
	}
}
