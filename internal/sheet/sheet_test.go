package sheet

import (
	"strings"
	"testing"
)

func values(text string) ([]float64, error) {
	s, err := Parse("f.csv", []byte(text))
	if err != nil {
		return nil, err
	}
	records, err := s.Records("name", "value")
	var numbers []float64
	for _, record := range records {
		v, err := record.Number("value")
		if err != nil {
			return nil, err
		}
		numbers = append(numbers, v)
	}
	return numbers, err
}

func TestWaysToSaveOneTable(t *testing.T) {
	for _, text := range []string{
		"name,value\na,-0.5\nb,1234.5\n",
		"\ufeffName,VALUE\r\na,-0.5\r\nb,1234.5",
		"name,value\ra,-0.5\rb,1234.5\r",
		"Results, as printed\n\nvalue;name\n-0,5;a\n;\n1.234,5;b\n",
		"sep=;\nname;value\na;−0,5\nb;1 234,5\n",
		"name\tvalue\na, b\t -5e-1 \nb\t1,234.5\n",
		"name,value\na,\"-0,5\"\n# note\nname,value\nb,\"1234,5\"\n",
	} {
		if got, err := values(text); err != nil || len(got) != 2 || got[0] != -0.5 || got[1] != 1234.5 {
			t.Errorf("%q: %v, %v", text, got, err)
		}
	}
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"name;value\n\na;1,234\n":   `f.csv:3: value: "1,234" could have a decimal comma`,
		"name,value\na,1\nb,0x10\n": `f.csv:3: value: "0x10" is not a number`,
		"name,value\na,1\nb,0,5\n":  "f.csv:3: 3 cells under a header of 2",
		"a,1\n":                     "no header line with the columns name, value",
	} {
		if _, err := values(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", text, err, want)
		}
	}
}

func TestOneColumnOrTwo(t *testing.T) {
	for text, want := range map[string]int{
		"y\n3,14\n2,5\n7,1\n":    1,
		"3,14\n2,05\n7,1\n":      1,
		"1 234\n5 678\n9 012\n":  1,
		"3,14\n2,5\n7,1\n":       2,
		"a,b\n3,14\n2,05\n7,1\n": 2,
		"y\n1,14\n2,5\n3,1\n":    2,
		"1.5 2\n3 4\n5 6\n":      2,
	} {
		if s, err := Parse("f.csv", []byte(text)); err != nil || len(s.Rows[2].Cells) != want {
			t.Errorf("%q: %v, %v; want %d cells", text, s, err, want)
		}
	}
}
