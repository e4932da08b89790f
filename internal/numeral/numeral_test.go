package numeral

import (
	"fmt"
	"testing"
)

// describe gives each figure with the worth of its last digit.
func describe(n Number) string {
	text := [...]string{"nothing", "words", "", "lone", "unreadable"}[n.Kind] + map[Bound]string{Below: "<", Above: ">"}[n.Bound]
	for i, f := range []Figure{n.Figure, n.Spread, n.Low, n.High} {
		if f.Given() {
			text += fmt.Sprintf("%s%.10g/%.3g", []string{"", " ±", " from ", " to "}[i], f.Value, f.Unit)
		}
	}
	return text + n.Suffix
}

func TestRead(t *testing.T) {
	for want, texts := range map[string][]string{
		"0.0043/0.0001":                {".0043", "0.0043", "4.3e-3", "4.3 × 10^-3", "4.3×10⁻³", "4.3·10^{-3}", "4.3x10^(-3)", "+.0043", "≈0.0043"},
		"-1.2/0.01":                    {"-1.20", "−1.20", "–1.20", "--1.20", "- 1.20", "-1.20***", "-1.20^a", "-1.20^{a,b}", "-1.20†", "-1.20²", "-1.20ᵃ", "-1,20"},
		"1234/1":                       {"1234", "1,234", "1 234", "1\u2009234", "1'234", "1234.", "１２３４", "$1,234"},
		"0/0.01":                       {"0.00"},
		"0.0001/0.0001":                {"10^-4", "1e-04"},
		"1.2/0.1 ±0.3/0.1":             {"1.2 ± 0.3", "1.2±.3", "1.2 +/- 0.3", "1.2 (0.3)", "1.2(0.3)", "1.2(3)", "1.2** (±0.3)", "(1.2 ± 0.3)"},
		"1.2/0.1 ±3/1":                 {"1.2 (3)"},
		"1.23/0.01 ±0.14/0.01":         {"1.23(14)"},
		"0.00012/1e-05 ±3e-05/1e-05":   {"(1.2 ± 0.3)×10^-4", "1.2(3)e-4", "1.2e-4 ± 3e-5", "1.2(0.3)e-4"},
		"1/0.001 ±3e-07/1e-07":         {"1.000 ± 3×10⁻⁷"},
		"53/1%":                        {"53%", "53 %", "53%*"},
		"53/1 ±2/1%":                   {"53% ± 2%", "53 ± 2 %", "(53 ± 2)%"},
		"25.6/0.1M":                    {"25.6M"},
		"<0.001/0.001":                 {"<0.001", "< .001***", "≤ 1e-3"},
		"+Inf/1":                       {"∞", "inf"},
		"0.5/0.1 from -0.1/0.1 to 1/1": {"0.5 [-0.1, 1]", "0.5 (−0.1–1)", "0.5 [-0.1;1]", "0.5 (-0.1 to 1)"},
		"lone ±0.13/0.01":              {"(0.13)", "± 0.13"},
		"nothing":                      {"", "-", "---", "—", "n/a", "NaN", "…"},
		"words":                        {"ResNet-50", "Smith et al. (2020)", "[12]", "[3, 7-9]", "x", "ms", "1/s", "10^3 kg", "v1.2", "✓", "information", "%"},
		"unreadable":                   {"0.5/0.7", "1.2.3", "about 0.5", `\result 0.5`, `\oursacc`, "2^10", "1.2^{+0.1}_-0.2", "76.5 (+1.2)", "1-2", "5 ms ± 1 s", "1.2 ±", "1e999", "0x10", "3 4", "TBD", "xx.x", "??", "X.XX ± X.XX"},
	} {
		for _, text := range texts {
			if got := describe(English.Read(text)); got != want {
				t.Errorf("%q: %s, want %s", text, got, want)
			}
		}
	}
}

func TestATableSettlesItsComma(t *testing.T) {
	for _, c := range []struct {
		other   string
		english bool
		want    string
	}{{"7", true, "1234/1"}, {"7", false, "unreadable"}, {"0,5 ± 0,1", true, "1.234/0.001"}, {"0.25", false, "1234/1"}, {"[1,2]", true, "1234/1"}} {
		if got := describe(NewReader([]string{"1,234", c.other}, c.english).Read("1,234")); got != c.want {
			t.Errorf("beside %q: %s, want %s", c.other, got, c.want)
		}
	}
}
