package measures

import (
	"os"
	"slices"
	"strings"
	"testing"

	"phaselab/internal/fault"
	"phaselab/pipeline"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/fingerprint"
)

// builders returns a function that starts a new graph.
func builders(t *testing.T) func() *experiment.Builder {
	t.Helper()
	code, err := fingerprint.New(os.DirFS("../../.."))
	if err != nil {
		t.Fatal(err)
	}
	var catalog experiment.Catalog
	if err := catalog.Add(All, Keys); err != nil {
		t.Fatal(err)
	}
	return func() *experiment.Builder {
		return &experiment.Builder{Catalog: &catalog, Graph: pipeline.NewGraph(code), Profile: experiment.Quick, Seed: 1, Name: "my"}
	}
}

// plan adds an experiment, given with | for its line breaks.
func plan(b *experiment.Builder, text string) (*experiment.Grid, error) {
	e, err := b.Parse("my.toml", []byte(strings.ReplaceAll(text, "|", "\n")))
	b.Fail(err)
	g := b.Grid(e)
	_, err = b.Close()
	return g, err
}

func TestFaultsAreRefusedAtTheirLine(t *testing.T) {
	const head, row = "[setting]|n = 50|m = 5|", "|[[row]]|measure = "
	builder := builders(t)
	for text, want := range map[string]string{
		head + `snr = 0` + row + `"recovery"`:                               `:4: snr is 0`,
		head + `snr = nan` + row + `"recovery"`:                             `:4: snr is NaN`,
		head + `moved = 1` + row + `"recovery"`:                             `:4: moved is 1`,
		head + `moved = 51` + row + `"recovery"`:                            `:4: moved is 51`,
		head + `moved_share = 20` + row + `"recovery"`:                      `:4: moved_share is 20`,
		head + `moved_share = 0.1|moved = 4` + row + `"matched"`:            `:4: moved_share and moved are both given`,
		head + `snr = 2` + row + `"recovery"`:                               `:5: moved, the number of rows out of place, is not given`,
		head + `estimator = "best"` + row + `"recovery"`:                    `:4: estimator is "best"`,
		head + `estimator = "oracle"` + row + `"moved-search"`:              `:4: estimator is "oracle"`,
		head + `estimator = "alternating"|p = 49` + row + `"moved-search"`:  `:4: estimator is "alternating" at n = 50, p = 49: too few rows`,
		head + `design = "student-t:2"` + row + `"threshold"`:               `:4: design is "student-t:2"`,
		head + `moved = 10` + row + `"threshold"`:                           `:4: moved would be ignored`,
		head + `snr = 10` + row + `"threshold"`:                             `:4: snr would be ignored`,
		head + `[sweep]|snr = [1, 2]` + row + `"prop1"`:                     `:5: snr would be ignored`,
		head + row + `"prop1"|error_level = 0.1`:                            `:7: error_level would be ignored`,
		head + row + `"snr-search"|estimator = "paper"`:                     `:7: estimator would be ignored`,
		head + row + `"recovery-curve"|moved = 4`:                           `:7: moved would be ignored`,
		head + row + `"moved-search"|signal = "gaussian"|spectrum = [1, 2]`: `:8: spectrum would be ignored`,
	} {
		if _, err := plan(builder(), text); !fault.IsInput(err) || !strings.Contains(err.Error(), "my.toml"+want) {
			t.Errorf("%s\ngot  %v\nwant %s", text, err, want)
		}
	}
}

func TestARowRepeatsOnlyForKeysThatItUses(t *testing.T) {
	g, err := plan(builders(t)(), `[setting]|n = 50|snr = 3|[sweep]|n = [50, 60, 70]|m = [5]|moved = [2, 4]|estimator = ["oracle", "paper"]
		[[row]]|measure = "recovery"|[[row]]|measure = "pole"|[[row]]|measure = "matched"|moved_share = 0.5|estimator = "paper"`)
	var got []string
	for _, line := range g.Lines {
		got = append(got, line.Name())
	}
	want := []string{"recovery/m=5/estimator=oracle", "recovery/m=5/moved=2/estimator=paper", "recovery/m=5/moved=4/estimator=paper", "pole/m=5", "matched/m=5"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got  %v, %v\nwant %v", got, err, want)
	}
}

func TestAShareMovesTheNearestPossibleNumberOfRows(t *testing.T) {
	for share, want := range map[float64]int{0: 0, 0.009: 0, 0.011: 2, 0.29: 29, 0.296: 30, 1: 100} {
		if got, err := movedRows(N.Is(100).With(MovedShare.Is(share))); err != nil || got != want {
			t.Errorf("%v: %d rows, %v; want %d", share, got, err, want)
		}
	}
}

// An estimator that is in the list must not be given another's numbers by any measure.
func TestEveryMeasureRunsTheEstimatorThatItIsGiven(t *testing.T) {
	builder := builders(t)
	for _, m := range []experiment.Measure{Threshold, NoisySearch, MovedSearch, Recovery, Matched, recoveryCurve} {
		b, seen := builder(), map[pipeline.Handle]string{}
		for _, name := range slices.DeleteFunc(estimatorNames(), func(name string) bool { return name == Oracle }) {
			node := b.At("").Measure(m, N.Is(50).With(P.Is(5), Moved.Is(10), Estimator.Is(name))).Node
			if other, same := seen[node]; same || node == nil {
				t.Errorf("%s: %s has no stage of its own, beside %q", m.Name, name, other)
			}
			seen[node] = name
		}
	}
}

func TestOnlyDefaultSearchesAtLowLevelsRotate(t *testing.T) {
	setting := N.Is(500).With(M.Is(100))
	law, err := Law(setting)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		profile experiment.Profile
		more    experiment.Setting
		turns   int
	}{
		{experiment.Default, nil, manyTurns},
		{experiment.Default, ErrorLevel.Is(0.5), 0},
		{experiment.Default, experiment.Trials.Is(6000), 0},
		{experiment.Paper, nil, 0},
		{experiment.Quick, nil, 0},
	} {
		r := request{Place: (&experiment.Builder{Profile: c.profile}).At(""), setting: setting.With(c.more), law: law}
		if got := r.searchPool().Turns; got != c.turns {
			t.Errorf("%+v: got %d turns", c, got)
		}
	}
}
