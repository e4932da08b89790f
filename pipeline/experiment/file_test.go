package experiment

import (
	"slices"
	"strings"
	"testing"

	"phaselab/internal/fault"
	"phaselab/pipeline/estimate"
)

var (
	width   = Key[int]{Name: "width", Help: "the length of a side", Required: true, Min: 1, Max: 1e6}
	depth   = Key[float64]{Name: "depth"}
	shape   = Key[string]{Name: "shape", Choices: []string{"square", "disc"}}
	weights = Key[[]float64]{Name: "weights", Fixed: true}

	area = Measure{Name: "area", Formula: true, Keys: Keys{width, shape, weights}, Add: func(_ Place, s Setting) (Cell, error) {
		return Known(estimate.Exact(float64(width.Of(s) * width.Of(s)))), nil
	}}
	volume = Measure{Name: "volume", Formula: true, Keys: Keys{width, depth}, Add: func(_ Place, s Setting) (Cell, error) {
		return Known(estimate.Exact(float64(width.Of(s)*width.Of(s)) * depth.Or(s, 1))), nil
	}}
)

// gridOf adds an experiment, given with | for its line breaks.
func gridOf(t *testing.T, text string) (*Grid, error) {
	t.Helper()
	b := &Builder{Catalog: &Catalog{}, Profile: Default, Seed: 1}
	if err := b.Add([]Measure{area, volume}, nil); err != nil {
		t.Fatal(err)
	}
	e, err := b.Parse("my.toml", []byte(strings.ReplaceAll(text, "|", "\n")))
	b.Fail(err)
	g := b.Grid(e)
	_, err = b.Close()
	return g, err
}

func TestFaultsAreRefusedAtTheirLine(t *testing.T) {
	const row = `|[[row]]|measure = "area"`
	for text, want := range map[string]string{
		`titel = "x"` + row:                                   `:1: there is no key "titel"`,
		`name = "AUX"` + row:                                  `:1: name is "AUX", which no file can have on Windows`,
		`[sweep]|width = [3]` + row + `|name = "-a_b"`:        `:5: name is "-a_b"; it must start with`,
		`fold = "x"` + row:                                    `:1: this key takes one whole number`,
		`setting = 3` + row:                                   `:1: this key takes a table`,
		`[setting]|widht = 3` + row:                           `:2: there is no key "widht"`,
		`[setting]|width = 3|WIDTH = 4` + row:                 `:3: width is given twice`,
		`[setting]|width = 3.5` + row:                         `:2: this key takes one whole number`,
		`[setting]|width = [3]` + row:                         `:2: this key takes one whole number`,
		`[setting]|width = 2000000` + row:                     `:2: width is 2000000; it must be from 1 to 1000000`,
		`[setting]|width = 3|shape = "ring"` + row:            `:3: shape is "ring"`,
		`[setting]|width = 3|weights = [1, "a"]` + row:        `:3: this key takes a list of numbers`,
		`[setting]|width = 3|depth = 2` + row:                 `:3: depth would be ignored: no row's measure uses it. It is for volume`,
		`[setting]|width = 3|trials = 0` + row:                `:3: trials is 0`,
		`[sweep]|width = 3` + row:                             `:2: this key takes a list`,
		`[sweep]|width = [3, "4"]` + row:                      `:2: this key takes a list of whole numbers`,
		`[sweep]|width = []` + row:                            `:2: width is swept over no values`,
		`[sweep]|width = [3, 3]` + row:                        `:2: width lists 3 twice`,
		`[sweep]|weights = [[1]]` + row:                       `:2: there is no key "weights"`,
		`[sweep]|shape = ["disc"]` + row:                      `:3: width, the length of a side, is not given`,
		`[sweep]|width = [3]` + row + `|width = 2`:            `:5: width runs across`,
		`[sweep]|width = [3]` + row + `|sweep = {dept = [1]}`: `:5: there is no key "dept"`,
		`[sweep]|width = [3]|[row]|measure = "aera"`:          `:4: measure is "aera"`,
		`[sweep]|width = [3]|[[row]]|measure = "aera"`:        `:4: measure is "aera"`,
	} {
		if _, err := gridOf(t, text); !fault.IsInput(err) || !strings.Contains(err.Error(), "my.toml"+want) {
			t.Errorf("%s\ngot  %v\nwant %s", text, err, want)
		}
	}
}

func TestARowRepeatsOnlyForKeysThatItUses(t *testing.T) {
	g, err := gridOf(t, `[Setting]|Shape = "disc"|[sweep]|width = [1, 2, 3]|depth = [2, 0.5]|[[row]]|measure = "area"|[[row]]|measure = "volume"`)
	if err != nil {
		t.Fatal(err)
	}
	r := g.Result()
	got := strings.Fields(string(r.Table.CSV()))
	for _, want := range []string{"area,3,9,,", "volume/depth=2,3,18,,", "volume/depth=0.5,2,2,,"} {
		if !slices.Contains(got, want) || len(got) != 1+9 {
			t.Errorf("no %s in %v", want, got)
		}
	}
	if want := "Here shape = disc. Seed 1, default profile."; r.Caption != want {
		t.Errorf("caption %q, want %q", r.Caption, want)
	}
}
