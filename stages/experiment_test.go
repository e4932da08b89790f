package stages

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"phaselab/internal/fault"
	"phaselab/pipeline"
	"phaselab/pipeline/fingerprint"
)

// planText adds an experiment, given with | for its line breaks, to a new graph.
func planText(t *testing.T, code *fingerprint.Tree, text string) (Experiment, error) {
	t.Helper()
	e, err := parseExperiment(source{"my.toml", []byte(strings.ReplaceAll(text, "|", "\n"))})
	if err == nil {
		_, err = (&Builder{Graph: pipeline.NewGraph(code), Profile: profiles[0], Seed: 1}).Experiment(e)
	}
	return e, err
}

func moduleCode(t *testing.T) *fingerprint.Tree {
	t.Helper()
	code, err := fingerprint.New(os.DirFS(".."))
	if err != nil {
		t.Fatal(err)
	}
	return code
}

func TestFaultsAreRefusedAtTheirLine(t *testing.T) {
	const head, code3 = "[setting]|n = 50|m = 5|", "|[[row]]|measure = "
	code := moduleCode(t)
	for text, want := range map[string]string{
		head + `sn = 3`:                                                       `:4: there is no key "sn"`,
		head + `snr = [1, 2]`:                                                 `:4: this key takes one number`,
		head + `snr = 0` + code3 + `"recovery"`:                               `:4: snr is 0`,
		head + `snr = nan` + code3 + `"recovery"`:                             `:4: snr is NaN`,
		head + `moved = 1` + code3 + `"recovery"`:                             `:4: moved is 1`,
		head + `moved = 51` + code3 + `"recovery"`:                            `:4: moved is 51`,
		head + `moved_share = 20` + code3 + `"recovery"`:                      `:4: moved_share is 20`,
		head + `moved_share = 0.1|moved = 4` + code3 + `"matched"`:            `:4: moved_share and moved are both given`,
		head + `snr = 2` + code3 + `"recovery"`:                               `:5: moved, the number of rows out of place, is not given`,
		head + `estimator = "best"` + code3 + `"recovery"`:                    `:4: estimator is "best"`,
		head + `estimator = "oracle"` + code3 + `"moved-search"`:              `:4: estimator is "oracle"`,
		head + `estimator = "alternating"|p = 49` + code3 + `"moved-search"`:  `:4: estimator is "alternating" at n = 50, p = 49: too few rows`,
		head + `design = "student-t:2"` + code3 + `"threshold"`:               `:4: design is "student-t:2"`,
		head + `moved = 10` + code3 + `"threshold"`:                           `:4: moved would be ignored`,
		head + `snr = 10` + code3 + `"threshold"`:                             `:4: snr would be ignored`,
		head + `kappa = 10` + code3 + `"threshold"`:                           `:4: kappa would be ignored`,
		head + `d = 10` + code3 + `"mse"`:                                     `:3: m would be ignored`,
		head + `[sweep]|snr = [1, 2]` + code3 + `"prop1"`:                     `:5: snr would be ignored`,
		head + code3 + `"prop1"|error_level = 0.1`:                            `:7: error_level would be ignored`,
		head + code3 + `"snr-search"|estimator = "paper"`:                     `:7: estimator would be ignored`,
		head + code3 + `"recovery-curve"|moved = 4`:                           `:7: moved would be ignored`,
		head + code3 + `"moved-search"|signal = "gaussian"|spectrum = [1, 2]`: `:8: spectrum would be ignored`,
		head + `[sweep]|p = [5, 5]` + code3 + `"pole"`:                        `:5: p lists 5 twice`,
		head + code3 + `"treshold"`:                                           `:6: measure is "treshold"`,
		`name = "../up"|` + head + code3 + `"pole"`:                           `:1: name is "../up"`,
		`name = 'a\b'|` + head + code3 + `"pole"`:                             `:1: name is`,
	} {
		if _, err := planText(t, code, text); !fault.IsInput(err) || !strings.Contains(err.Error(), "my.toml"+want) {
			t.Errorf("%s\ngot  %v\nwant %s", text, err, want)
		}
	}
}

func TestARowRepeatsOnlyForKeysThatItUses(t *testing.T) {
	e, err := planText(t, moduleCode(t), `[setting]|n = 50|snr = 3|d = 7|[sweep]|n = [50, 60, 70]|m = [5]|moved = [2, 4]|estimator = ["oracle", "paper"]
		[[row]]|measure = "recovery"|[[row]]|measure = "pole"|[[row]]|measure = "matched"|moved_share = 0.5|estimator = "paper"|[[row]]|measure = "mse-theory"`)
	if err != nil {
		t.Fatal(err)
	}
	table, _ := e.Outline()
	var got []string
	for _, row := range table.Rows {
		got = append(got, row.Name)
	}
	want := []string{"recovery/m=5/estimator=oracle", "recovery/m=5/moved=2/estimator=paper", "recovery/m=5/moved=4/estimator=paper", "pole/m=5", "matched/m=5", "mse-theory"}
	if !slices.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestAShareMovesTheNearestPossibleNumberOfRows(t *testing.T) {
	for share, want := range map[float64]int{0: 0, 0.009: 0, 0.011: 2, 0.29: 29, 0.296: 30, 1: 100} {
		if pt, err := (Setting{N: new(100), P: new(3), MovedShare: &share}).resolve(); err != nil || *pt.moved != want {
			t.Errorf("%v: %d rows, %v; want %d", share, *pt.moved, err, want)
		}
	}
}

func TestTemplatesDifferFromTheBuiltinsInNameAlone(t *testing.T) {
	for _, name := range Templates() {
		text, err := Template(name)
		if err != nil {
			t.Fatal(err)
		}
		got, err := parseExperiment(source{"dir/my copy.toml", text})
		if err != nil || got.Name != "my-copy" {
			t.Fatalf("%s: named %q, %v", name, got.Name, err)
		}
		want, _ := builtinExperiment(name)
		if got.Name, got.source = want.Name, want.source; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: the copy differs", name)
		}
	}
}

func TestEveryKeyAndMeasureIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../docs/experiments.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, word := range slices.Concat(measureNames(), keysUnder([]string{""}), keysUnder([]string{"row", ""})) {
		if !slices.ContainsFunc([]string{"`" + word + "`", "[" + word + "]"}, func(form string) bool { return strings.Contains(string(page), form) }) {
			t.Errorf("%s is missing", word)
		}
	}
}
