package verdict

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"phaselab/internal/outdir"
	"phaselab/internal/provenance"
	"phaselab/internal/published"
	"phaselab/stages"
)

func TestEveryPointOfFigure4IsJudged(t *testing.T) {
	p, err := ReadPublished(published.Embedded(os.DirFS("../../results/published")))
	if err != nil || len(p.discrepancy) != 348 {
		t.Fatal(err)
	}
	record := provenance.Record{Output: stages.Output{Name: discrepancyFigure}, Builtin: true}
	for _, point := range p.discrepancy {
		// A tenth off is within the paper's stopping rule, however narrow the band is drawn.
		value := 1.1 * point.Value
		if long, ok := shortfalls[pin{point.Series(), point.D, point.Value}]; ok {
			value = long
		}
		record.Counterparts = append(record.Counterparts, stages.Counterpart{Series: point.Series(), X: point.D, Cell: bandCell(value, value/100)})
	}
	if findings, err := p.Judge(record); err != nil || Tally(findings) != "346 reproduced, 2 known to differ, 0 different" {
		t.Fatalf("%s, %v", Tally(findings), err)
	}
	for i, ours := range record.Counterparts {
		record.Counterparts[i].Value *= 2
		want := Finding{Output: record.Name, Point: true, Row: ours.Series, Column: strconv.Itoa(ours.X)}.Name()
		if names := different(t, p, record); !slices.Equal(names, []string{want}) {
			t.Errorf("%s doubled: different are %v", want, names)
		}
		record.Counterparts[i] = ours
	}
}

func TestTwoRunsOfFigure4AreComparedByTheirBands(t *testing.T) {
	const path = "figures/" + discrepancyFigure + ".csv"
	run := func(lines string) provenance.Dir {
		dir := provenance.In(t.TempDir())
		if err := os.Mkdir(filepath.Dir(dir.Path(path)), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(dir.Path(path), []byte("quantity,profile,n_over_d,d,value,band_lo,band_hi,trials\n"+lines), 0o666); err != nil {
			t.Fatal(err)
		}
		return dir
	}
	ours := run("bias,diag_exp,0.4,10,0.40,0.38,0.42,64\nbias,diag_exp,0.4,20,0.20,0.19,0.21,64\n")
	theirs := run("bias,diag_exp,0.4,10,0.42,0.40,0.44,64\nbias,diag_exp,0.4,20,0.25,0.24,0.26,64\n")
	records := []provenance.Record{{Output: stages.Output{Name: discrepancyFigure}, Builtin: true, Files: outdir.Manifest{{Path: path}}}}
	if findings, err := Against(records, ours, theirs); err != nil || Tally(findings) != "1 reproduced, 1 different" {
		t.Errorf("%s, %v", Tally(findings), err)
	}
	if findings, err := Against(records, ours, provenance.In(t.TempDir())); err != nil || len(findings) > 0 {
		t.Errorf("against a run without the figure: %v, %v", findings, err)
	}
}
