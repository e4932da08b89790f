package script

import (
	"cmp"
	"encoding/csv"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// interpreters finds those that work. A test that needs another is skipped.
var interpreters = sync.OnceValue(func() map[string]string {
	python, _ := exec.Command(cmp.Or(os.Getenv("PHASELAB_PYTHON"), "python3"), "-c", "import numpy, sys; print(sys.executable)").Output()
	r, _ := exec.LookPath(cmp.Or(os.Getenv("PHASELAB_RSCRIPT"), "Rscript"))
	return map[string]string{"python": strings.TrimSpace(string(python)), "r": r}
})

func interpreter(language string) string { return interpreters()[language] }

func passInterpreters(env *testscript.Env) error {
	env.Setenv("PHASELAB_PYTHON", interpreter("python"))
	env.Setenv("PHASELAB_RSCRIPT", interpreter("r"))
	return nil
}

// A study is a folder with an experiment in it.
type study struct {
	*testing.T
	dir string
}

// newStudy writes pairs of a name and a text. The experiment is my.toml.
func newStudy(t *testing.T, files ...string) study {
	t.Helper()
	s := study{t, t.TempDir()}
	for i := 0; i < len(files); i += 2 {
		if err := os.WriteFile(filepath.Join(s.dir, files[i]), []byte(files[i+1]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

func (s study) args(command string, flags ...string) []string {
	return append([]string{command, filepath.Join(s.dir, "my.toml"), "--cache", filepath.Join(s.dir, "cache"), "--out", s.dir}, flags...)
}

type record map[string]string

func (r record) number(column string) float64 {
	number, err := strconv.ParseFloat(r[column], 64)
	if err != nil {
		return math.NaN()
	}
	return number
}

func (s study) records(text string) (records []record) {
	lines, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		s.Fatal(err)
	}
	for _, line := range lines[1:] {
		r := record{}
		for i, name := range lines[0] {
			r[name] = line[i]
		}
		records = append(records, r)
	}
	return records
}

// run returns the table's cells, by "row at column", and the trials.
func (s study) run(flags ...string) (cells map[string]record, trials []record) {
	s.Helper()
	phaselab(s.T, 0, s.args("run", flags...)...)
	table, err := os.ReadFile(filepath.Join(s.dir, "tables", "my.csv"))
	if err != nil {
		s.Fatal(err)
	}
	cells = map[string]record{}
	for _, cell := range s.records(string(table)) {
		cells[cell["row"]+" at "+cell["column"]] = cell
	}
	return cells, s.records(phaselab(s.T, 0, s.args("trials")...))
}

// results returns one result of the trials that have it, and whose keys have the values given in pairs.
func results(trials []record, name string, where ...string) (values []float64) {
	for _, trial := range trials {
		matches := trial[name] != ""
		for i := 0; i < len(where); i += 2 {
			matches = matches && trial[where[i]] == where[i+1]
		}
		if matches {
			values = append(values, trial.number(name))
		}
	}
	return values
}

// equal allows for the six digits of a table's CSV.
func (s study) equal(what string, table, fromTrials float64) {
	s.Helper()
	if !(math.Abs(table-fromTrials) <= 1e-5*math.Abs(table)+1e-15) {
		s.Errorf("%s is %v in the table, and %v from the trials", what, table, fromTrials)
	}
}

func TestEquation18InNumPyGivesTheBuiltInResultInEveryTrial(t *testing.T) {
	if interpreter("python") == "" {
		t.Skip("no Python with NumPy")
	}
	script, _ := filepath.Abs("../../examples/python/mine.py")
	_, trials := newStudy(t, "my.toml", `
		functions.numpy = '`+script+`:equation18'
		setting = {n = 30, p = 12, m = 9, signal = "gaussian", snr = 20, moved = 6, trials = 60}
		sweep.estimator = ["paper", "numpy"]
		row = [{measure = "recovery"}, {measure = "matched"}]`).run()
	for _, result := range []string{"recovered", "matched"} {
		ours, theirs := results(trials, result, "estimator", "paper"), results(trials, result, "estimator", "numpy")
		if len(ours) != 60 || stat.Variance(ours, nil) == 0 || !slices.Equal(ours, theirs) {
			t.Errorf("%s must vary over 60 trials, and be the same for both:\n%v\n%v", result, ours, theirs)
		}
	}
}

func TestTheTableFollowsFromTheExportedTrials(t *testing.T) {
	s := newStudy(t, "my.toml", `
		baseline = "paper"
		setting = {n = 40, m = 12, moved = 12, trials = 37}
		sweep = {snr = [3, 8], estimator = ["paper", "oracle"]}
		columns = "snr"
		row = [{measure = "recovery"}, {measure = "matched", trials = 23}]`)
	cells, trials := s.run()
	for row, result := range map[string]string{"recovery": "recovered", "matched": "matched"} {
		for _, snr := range []string{"3", "8"} {
			paper, oracle := results(trials, result, "snr", snr, "estimator", "paper"), results(trials, result, "snr", snr, "estimator", "oracle")
			s.equal(row, cells[row+"/estimator=paper at "+snr].number("value"), stat.Mean(paper, nil))
			s.equal(row, cells[row+"/estimator=oracle at "+snr].number("value"), stat.Mean(oracle, nil))

			floats.Sub(oracle, paper)
			mean, std := stat.MeanStdDev(oracle, nil)
			difference := cells[row+"/estimator=oracle/minus=paper at "+snr]
			s.equal("a difference", difference.number("value"), mean)
			s.equal("its error", difference.number("se"), stat.StdErr(std, float64(len(oracle))))
		}
	}

	s = newStudy(t, "my.toml", `
		setting = {n = 20, d = 9, noise = 2, trials = 30}
		row = [{measure = "mse"}, {measure = "moved-search", p = 8, trials = 5}]`)
	cells, trials = s.run()
	s.equal("mse", cells["mse at 20"].number("value"), stat.Mean(results(trials, "mse"), nil))
	s.equal("moved-search", cells["moved-search at 20"].number("value"), stat.Mean(results(trials, "found_moved_share"), nil))
}

func TestDefaultSearchesShowTheTrialsThatTheyChose(t *testing.T) {
	const text = `
		setting = {n = 200, m = 64}
		row = [{measure = "snr-search"}, {measure = "moved-search"}]`
	s := newStudy(t, "my.toml", text)
	chosen, trials := s.run()
	draws := results(trials, "draw")
	s.equal("the rotated trials", float64(len(draws)), 6000)
	s.equal("their draws", floats.Max(draws), 120)
	s.equal("the staircases' trials", float64(len(results(trials, "tried_moved"))), 1100)

	s = newStudy(t, "my.toml", strings.NewReplacer(`snr-search"`, `snr-search", trials = 2000`, `moved-search"`, `moved-search", trials = 100`).Replace(text))
	plain, trials := s.run()
	s.equal("the independent trials", float64(len(results(trials, "critical_snr"))-len(results(trials, "draw"))), 2000)
	s.equal("the searches", float64(len(results(trials, "found_moved_share"))), 5)
	for _, name := range []string{"snr-search at 200", "moved-search at 200"} {
		a, b := chosen[name], plain[name]
		if gap := a.number("value") - b.number("value"); !(math.Abs(gap) < 4*math.Hypot(a.number("se"), b.number("se"))) {
			t.Errorf("%s: %v, but with plain trials %v", name, a, b)
		}
	}
}

func TestPrecisionGrowsEachCellUntilItIsMet(t *testing.T) {
	const text = `
		setting = {n = 40, m = 12, moved = 12, precision = 0.01, trials = 1000}
		sweep.snr = [0.01, 5]
		row = [{measure = "recovery"}, {measure = "matched"}]`
	s := newStudy(t, "my.toml", text)
	cells, trials := s.run("--jobs=1")
	// The rate is 0 at the first snr, and at the second near enough a half to need some 2,500 trials.
	never, often := results(trials, "recovered", "snr", "0.01"), results(trials, "recovered", "snr", "5")
	if len(never) < 140 || len(never) > 300 || slices.Max(never) > 0 || len(often) != 1000 {
		t.Errorf("the rates have %d and %d trials", len(never), len(often))
	}
	for name, cell := range cells {
		row, snr, _ := strings.Cut(name, " at ")
		s.equal(name, cell.number("value"), stat.Mean(results(trials, strings.Replace(row, "recovery", "recovered", 1), "snr", snr), nil))
		if met := cell.number("se") <= 0.01; met == (name == "recovery at 5") {
			t.Errorf("%s has the standard error %s", name, cell["se"])
		}
	}
	if printed := phaselab(t, 0, s.args("run")...); !strings.Contains(printed, "recovery at 5: stopped at the cap of 1000") {
		t.Errorf("the cap is not marked:\n%s", printed)
	}
	if again, _ := newStudy(t, "my.toml", text).run("--jobs=5"); !reflect.DeepEqual(again, cells) {
		t.Errorf("five jobs give %v, and one gives %v", again, cells)
	}
}
