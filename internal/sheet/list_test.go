package sheet

import (
	"slices"
	"strings"
	"testing"
)

func readList(text string) (values []float64, err error) {
	s, err := Parse("f", []byte(text))
	if err != nil {
		return nil, err
	}
	items, err := s.List("eigenvalue")
	for _, item := range items {
		values = append(values, item.Value)
	}
	return values, err
}

func TestListsAsPeopleSaveThem(t *testing.T) {
	for _, text := range []string{
		"4\n2.5\n0.01\n", "4,2.5,1e-2", "4 2.5  0.01\n", "4;2,5;0,01;;", "tau,4,2.5,0.01", "a\tb\tc\n4\t2.5\t0.01",
		"My data\n\nvalue\n4\n2.5\n\n0.01", "# from savetxt\n4.0e+00\n2.5e+00\n1.0e-02\n", ",4\n,2.5\n,0.01",
		"\"\",\"x\"\n\"1\",4\n\"2\",2.5\n\"3\",0.01", "pc;Eigenvalues;share\nPC1;4;61\nPC2;2,5;38\nPC3;0,01;1",
		"Run A, eigenvalues\n4\n2.5\n0.01", "Run A, second try, by size\npc,eigenvalue\na,4\nb,2.5\nc,0.01", "pc,eigenvalue,share\n(name),(m²),%\na,4,61\nb,2.5,38\nc,0.01,1",
	} {
		if got, err := readList(text); err != nil || !slices.Equal(got, []float64{4, 2.5, 0.01}) {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
}

func TestDoubtfulListsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"value\n":                          "holds no numbers",
		"4x\n2\n1":                         `f:1: "4x" is not a number`,
		"NA\n2\n1":                         `f:1: "NA" is not a number`,
		"4\n#DIV/0!\n1":                    "f:2:",
		"#DIV/0!,2,1":                      "f:1:",
		"tau\n４\n2\n1":                     "f:2:",
		"tau\nabout 4.5\n2\n1":             "f:2:",
		"index,eigenvalue\n1,\n2,\n3,":     `f:1: the column "eigenvalue" is empty`,
		"4,,1":                             `f:1: "" is not a number`,
		"eigenvalue\n1,5\n2,25":            "f:2: there are 2 columns",
		"1,0\n0,1":                         "f:1: there are 2 columns",
		"pc,eigenvalue\na,2\nb,1\nTotal,3": "f:4: remove the line",
	} {
		if got, err := readList(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, %v; want %q", text, got, err, want)
		}
	}
}
