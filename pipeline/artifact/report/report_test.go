package report

import (
	"regexp"
	"strings"
	"testing"

	"phaselab/pipeline/artifact/provenance"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
	"phaselab/tables"
)

// sample has one of everything, and ends each string with the suffix.
func sample(suffix string) Page {
	s := func(text string) string { return text + suffix }
	heading := func(name string) tables.Heading { return tables.Heading{Name: s(name), Label: s(name)} }
	none := tables.Absent()
	fix := []verdict.Correction{{Name: s("swap"), Text: s("The rows are swapped.")}}
	name := s("one")
	return Page{
		Outputs: []Output{{PNG: []byte{0xfb, 0xff, 0xfe}, Record: provenance.Record{
			Name: name,
			Result: experiment.Result{
				Title: s("τₕ at 10⁻⁴"), Caption: s("Caption"), Notes: []string{s("Note")},
				Table: &tables.Table{
					Corner: s("m"), Fold: 2, Columns: []tables.Heading{heading("a"), heading("b"), heading("c")},
					Rows: []tables.Row{{Heading: heading("P"), Decimals: 2, Rule: true, Cells: []tables.Cell{
						{Value: 1.25, Std: none, SE: none}, {Value: none, Note: s("no root")}, {Value: 3.5, Std: 0.25},
					}}},
				},
			},
			Run:       provenance.Run{Seed: 7, Profile: experiment.Profile(s("quick")), Code: s("c0de"), Go: s("go1"), Platform: s("plan9"), Host: "private-host"},
			StageKeys: []string{s("key")},
		}}},
		Findings: []verdict.Finding{
			{Output: name, Whose: verdict.Printed, Place: verdict.Place{Row: s("P"), Column: s("a")}, Ours: s("1.25"), Theirs: s("1.26"), Z: none, Verdict: verdict.Explained, Corrections: fix},
			{Output: name, Whose: verdict.Printed, Place: verdict.Place{Row: s("P"), Column: s("c")}, Ours: s("3.50"), Theirs: s("9.00"), Z: -22, Verdict: verdict.Different, Detail: s("far")},
			{Output: name, Whose: verdict.Printed, Place: verdict.Place{Row: s("curve"), Column: s("0.5"), Point: true}, Ours: s("0.1"), Theirs: s("0.2"), Verdict: verdict.KnownToDiffer, Detail: s("near")},
			{Output: name, Whose: verdict.Printed, Place: verdict.Place{Claim: s("rises")}, Theirs: s("It rises."), Ours: s("Slope 2."), Verdict: verdict.Reproduced, Detail: s("just")},
		},
		NotRerun: []provenance.Copy{{Name: s("two"), Reason: s("a shipped copy")}},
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

// words returns what a reader sees.
func words(html string) string {
	return strings.Join(strings.Fields(regexp.MustCompile(`(?s)<head>.*</head>|<[^>]*>`).ReplaceAllString(html, " ")), " ")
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
	html := render(t, sample(""))
	expect(t, words(html), true,
		"1 of 4 comparisons is different",
		"Table cells 0 1 0 0 1 Figure points 0 0 1 0 0 Claims 1 0 0 0 0",
		"one, row P, column c : rerun 3.50, published 9.00", "one, curve, at 0.5 : rerun 0.1, published 0.2",
		"two: a shipped copy",
		"m a b P rerun 1.25 none published 1.26 † explained [1] m c P rerun 3.50 ± 0.25 published 9.00 ✗ different z = −22.0 far",
		"P at b: no root.", "✓ reproduced It rises. Slope 2.",
		"swap. The rows are swapped.", "one 7 quick c0de go1 plan9")
	expect(t, html, true, "τ<sub>h</sub> at 10<sup>", `class="rule"`, `src="data:image/png;base64,+//+"`)
	expect(t, html, false, "private-host", "Rough numbers", "http")
	for _, link := range regexp.MustCompile(`href="#([^"]*)"`).FindAllStringSubmatch(html, -1) {
		expect(t, html, true, `id="`+link[1]+`"`)
	}
	if html != render(t, sample("")) {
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
	expect(t, marked, false, "<script", "&x;", "ZgotmplZ")
	expect(t, marked, true, "Caption&#34;&#39;&gt;&lt;script&gt;&amp;x;")
	for _, special := range []string{"<", ">", `"`, "'"} {
		if got, want := strings.Count(marked, special), strings.Count(plain, special); got != want {
			t.Errorf("%s appears %d times, want %d", special, got, want)
		}
	}
}

func TestRoughRunWarns(t *testing.T) {
	p := sample("")
	p.Outputs[0].Rough, p.Findings = true, p.Findings[:1]
	expect(t, words(render(t, p)), true, "A rough run:", "Rough numbers: do not quote them.")
}

func TestPartsNameTheirPaper(t *testing.T) {
	var p Page
	for _, name := range []string{"A one", "A two", "B three", "  mine"} {
		p.Outputs = append(p.Outputs, Output{Record: provenance.Record{Name: name[2:]}, Paper: strings.TrimSpace(name[:2])})
	}
	expect(t, words(render(t, p)), true, "A one one two two B three three Other outputs mine")
	expect(t, words(render(t, sample(""))), false, "Other outputs")
}

func TestNoFindingsGiveNoVerdict(t *testing.T) {
	p := sample("")
	p.Findings = nil
	text := words(render(t, p))
	expect(t, text, true, "Results", "P 1.25 none")
	expect(t, strings.ToLower(text), false, "reproduced", "differen", "paper", "verdict")
	expect(t, words(render(t, Page{})), true, "Nothing was rerun")
}
