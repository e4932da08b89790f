package report

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"phaselab/internal/provenance"
	"phaselab/internal/verdict"
	"phaselab/stages"
	"phaselab/tables"
)

// sample has one of everything, and ends each string with the suffix.
func sample(suffix string) Page {
	s := func(text string) string { return text + suffix }
	heading := func(name string) tables.Heading { return tables.Heading{Name: s(name), Label: s(name)} }
	none := tables.Absent()
	fix := []stages.Correction{{Name: s("swap"), Text: s("The rows are swapped.")}}
	name := s("one")
	return Page{
		Records: []provenance.Record{{
			Output: stages.Output{
				Name: name, Title: s("τₕ at 10⁻⁴"), Caption: s("Caption"), Notes: []string{s("Note")},
				Claims: []stages.Claim{
					{Name: s("rises"), Statement: s("It rises."), Evidence: s("Slope 2."), Holds: true},
					{Name: s("falls"), Statement: s("It falls."), Evidence: s("Slope 3."), Correction: &fix[0]},
				},
				Table: &tables.Table{
					Corner: s("m"), Fold: 2, Columns: []tables.Heading{heading("a"), heading("b"), heading("c")},
					Rows: []tables.Row{{Heading: heading("P"), Decimals: 2, Rule: true, Cells: []tables.Cell{
						{Value: 1.25, Std: none, SE: none}, {Value: none, Note: s("no root")}, {Value: 3.5, Std: 0.25},
					}}},
				},
			},
			Run:       provenance.Run{Seed: 7, Profile: s("quick"), Code: s("c0de"), Go: s("go1"), Platform: s("plan9"), Host: "private-host"},
			StageKeys: []string{s("key")},
		}},
		Findings: []verdict.Finding{
			{Output: name, Row: s("P"), Column: s("a"), Ours: s("1.25"), Theirs: s("1.26"), Z: none, Verdict: verdict.Explained, Corrections: fix},
			{Output: name, Row: s("P"), Column: s("c"), Ours: s("3.50"), Theirs: s("9.00"), Z: -22, Verdict: verdict.Different, Detail: s("far")},
			{Output: name, Row: s("curve"), Column: s("0.5"), Point: true, Ours: s("0.1"), Theirs: s("0.2"), Verdict: verdict.KnownToDiffer, Detail: s("near")},
			{Output: name, Claim: s("rises"), Theirs: s("It rises."), Ours: s("Slope 2."), Verdict: verdict.Reproduced, Detail: s("just")},
		},
		NotRerun: []provenance.Copy{{Name: s("two"), Reason: s("a shipped copy")}},
		PNGs:     map[string][]byte{name: {0xfb, 0xff, 0xfe}},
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
		"P at b: no root.", "✓ reproduced It rises. Slope 2.", "does not hold It falls.",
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
		p.Records[0].Rough = true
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
	p.Records[0].Rough, p.Findings = true, p.Findings[:1]
	expect(t, words(render(t, p)), true, "A rough run:", "Rough numbers: do not quote them.")
}

func TestPartsNameTheirPaper(t *testing.T) {
	var p Page
	for _, name := range []string{"table1", "figure2", "descent-figure2", "mine"} {
		p.Records = append(p.Records, provenance.Record{Output: stages.Output{Name: name}, Builtin: name != "mine"})
	}
	expect(t, words(render(t, p)), true, "2310.20438) table1 table1 figure2 figure2 “Exact", "1912.04533) descent-figure2", "Other outputs mine")
	expect(t, words(render(t, sample(""))), false, "Other outputs")
}

func TestNoFindingsGiveNoVerdict(t *testing.T) {
	p := sample("")
	p.Findings = nil
	text := words(render(t, p))
	expect(t, text, true, "Results", "P 1.25 none", "holds It rises.")
	expect(t, strings.ToLower(text), false, "reproduced", "differen", "paper", "verdict")
	expect(t, words(render(t, Page{})), true, "Nothing was rerun")
}

func BenchmarkHTML(b *testing.B) {
	page := Page{PNGs: map[string][]byte{}}
	for i := range 25 {
		p := sample(fmt.Sprint(i))
		page.Records, page.Findings = append(page.Records, p.Records...), append(page.Findings, p.Findings...)
		if i < 10 {
			page.PNGs[p.Records[0].Name] = bytes.Repeat([]byte{0xfb}, 200_000)
		}
	}
	for b.Loop() {
		if _, err := page.HTML(); err != nil {
			b.Fatal(err)
		}
	}
}
