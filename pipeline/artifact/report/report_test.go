package report

import (
	"html"
	"regexp"
	"strings"
	"testing"

	"phaselab/pipeline/artifact/provenance"
	"phaselab/pipeline/artifact/summary"
	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/tables"
)

// sample has one of everything, and ends each string with the suffix.
func sample(suffix string) Page {
	s := func(text string) string { return text + suffix }
	heading := func(name string) tables.Heading { return tables.Heading{Name: s(name), Label: s(name)} }
	none, fix := tables.Absent(), verdict.Correction{Name: s("swap"), Text: s("The rows are swapped. So it goes")}
	table := &tables.Table{
		Corner: s("m"), Fold: 2, Columns: []tables.Heading{heading("a"), heading("b"), heading("c")},
		Rows: []tables.Row{{Heading: heading("P"), Decimals: 2, Rule: true, Cells: []tables.Cell{
			{Value: 1.25, Std: none, SE: none}, {Value: none, Note: s("no root")}, {Value: 3.5, Std: 0.25},
		}}},
	}
	a, _ := verdict.Locate(table, s("P"), s("a"))
	c, _ := verdict.Locate(table, s("P"), s("c"))
	corrected := a.Check(verdict.Printed, s("1.26"), verdict.Exactly(1.25, 1.26).Within(0.1))
	corrected.Corrections = []verdict.Correction{fix}
	checks := []verdict.Check{
		corrected,
		c.Check(verdict.Printed, s("9.00"), verdict.Against(estimate.WithError(3.5, 0.25), 9)),
		verdict.Curve(s("curve"), []verdict.Comparison{verdict.Against(estimate.WithError(0.1, 0.01), 0.11).Labelled(s("x = 5"))}, verdict.Sharing{}),
		verdict.Claim(verdict.Claimed, s("rises"), s("By (2) it rises."), verdict.Fact(true)).In(s("Section 1"), s("always")).Saying(s("Slope 2.")),
	}
	output := summary.Output{Findings: verdict.Judge(s("one"), checks, verdict.FalseAlarms), Record: provenance.Record{
		Name: s("one"), Builtin: true, StageKeys: []string{"stage-key"},
		Result: experiment.Result{Title: s("τₕ at 10⁻⁴"), Caption: s("Caption"), Notes: []string{s("See Lemma 12.")}, Table: table},
		Run:    provenance.Run{Seed: 7, Profile: experiment.Profile(s("quick")), Code: s("c0de"), Go: s("go1"), Platform: s("plan9")},
	}}
	equations := []summary.Equation{{Name: "(2)", Formula: s("y = x"), Meaning: s("A line.")}, {Name: "Lemma 1", Formula: "uncited"}}
	return Page{
		Outputs:  []summary.Output{output},
		Papers:   []summary.Paper{{Title: s("The paper"), About: s("About."), Equations: equations, Outputs: []summary.Output{output}}},
		NotRerun: []provenance.Copy{{Name: s("two"), Reason: s("made by other code")}},
		PNGs:     map[string][]byte{s("one"): {0xfb, 0xff, 0xfe}},
	}
}

func render(t *testing.T, p Page) string {
	t.Helper()
	html, err := p.HTML()
	if err != nil {
		t.Fatal(err)
	}
	return string(html)
}

var markup = regexp.MustCompile(`(?s)<style>.*</style>|<[^>]*>`)

// words returns what a reader sees.
func words(page string) string {
	return strings.Join(strings.Fields(html.UnescapeString(markup.ReplaceAllString(page, " "))), " ")
}

func expect(t *testing.T, text string, present bool, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) != present {
			t.Errorf("%q: present is %t, want %t", part, !present, present)
		}
	}
}

func TestPageShowsEveryPart(t *testing.T) {
	page := render(t, sample(""))
	expect(t, words(page), true,
		"Something is different in one",
		"one, row P, column c: rerun 3.50 ± 0.25, published 9.00",
		"printed numbers agree? ✗ No. Of 2 numbers, 1 agrees after a correction and 1 is different. The one curve agrees.",
		"claims hold? ✓ Yes. The one claim holds.", "† The rows are swapped. one",
		"two: made by other code",
		"m a b P rerun 1.25 none published † [1] 1.26 m c P rerun 3.50 ± 0.25 published ✗ 9.00", "± is a standard deviation",
		"P at b: no root.", "The paper's claim holds By (2) it rises. (Section 1, always) Slope 2.", "(2) y = x A line.",
		"row P, column c 3.50 ± 0.25 9.00 −22.0", "curve, at x = 5 0.100 ± 0.010 0.11 −1.0",
		"The rows are swapped. So it goes", "one 7 quick c0de go1 plan9")
	expect(t, page, true, "τ<sub>h</sub> at 10<sup>", `class="rule"`, `src="data:image/png;base64,+//+"`)
	expect(t, page, false, "stage-key", "uncited", "Rough numbers", "Other outputs", "http")
	for _, link := range regexp.MustCompile(`href="#([^"]*)"`).FindAllStringSubmatch(page, -1) {
		expect(t, page, true, `id="`+link[1]+`"`)
	}
	if page != render(t, sample("")) {
		t.Error("the same page gave other bytes")
	}
}

func TestTextStaysText(t *testing.T) {
	page := func(suffix string) string {
		p := sample(suffix)
		p.Outputs[0].Rough = true
		return render(t, p)
	}
	plain, marked := page(""), page(`"'><script>&x;</script>`)
	expect(t, plain, true, "Rough numbers: do not quote them.")
	expect(t, marked, false, "<script", "&x;", "ZgotmplZ")
	expect(t, marked, true, "Caption&#34;&#39;&gt;&lt;script&gt;&amp;x;")
	for _, special := range []string{"<", ">", `"`, "'"} {
		if got, want := strings.Count(marked, special), strings.Count(plain, special); got != want {
			t.Errorf("%s appears %d times, want %d", special, got, want)
		}
	}
}

func TestNoFindingsGiveNoVerdict(t *testing.T) {
	p := sample("")
	p.Papers, p.Outputs[0].Findings, p.Outputs[0].Builtin = nil, nil, false
	text := words(render(t, p))
	expect(t, text, true, "Results", "P 1.25 none")
	expect(t, strings.ToLower(text), false, "agree", "differen", "paper")
	expect(t, words(render(t, Page{})), true, "Nothing was rerun")
}

func TestOverviewPlotsEachPrintedNumber(t *testing.T) {
	figure, ok := Overview(sample("").Papers)
	if !ok || len(figure.Panels) != 2 {
		t.Fatalf("%+v", figure)
	}
	expect(t, string(figure.CSV()), true, "one,1.26,1.25,", "one,9,3.5,", "one,0.11,0.1,", "one,9,-61.1111,")
	if _, ok := Overview(nil); ok {
		t.Error("there is a picture of nothing")
	}
}
