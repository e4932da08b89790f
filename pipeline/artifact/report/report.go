// Package report sets a results folder as one HTML page that opens offline and runs no script.
package report

import (
	"bytes"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"strings"
	"sync"

	"phaselab/internal/script"
	"phaselab/pipeline/artifact/provenance"
	"phaselab/pipeline/artifact/summary"
	"phaselab/pipeline/verdict"
	"phaselab/tables"
)

// A Page is all that the report shows.
type Page struct {
	Program  string
	Outputs  []summary.Output
	Papers   []summary.Paper // the built-in Outputs again, by paper
	NotRerun []provenance.Copy
	PNGs     map[string][]byte // by output name
	Overview []byte
}

//go:embed page.html style.css
var files embed.FS

var pageTemplate = sync.OnceValues(func() (*template.Template, error) {
	return template.New("page.html").Funcs(template.FuncMap{
		"typeset":    typeset,
		"mark":       mark,
		"class":      func(v verdict.Verdict) string { return classes[v] },
		"numberRows": numberRows,
		"list":       summary.List,
		"worst":      summary.Worst,
		"differing":  summary.Differing,
		"heading":    summary.Heading,
		"grounds":    summary.Grounds,
		"source":     source,
		"tally":      verdict.Tally,
	}).ParseFS(files, "page.html", "style.css")
})

// HTML renders the page. The same Page gives the same bytes.
func (p Page) HTML() ([]byte, error) {
	t, err := pageTemplate()
	if err != nil {
		return nil, fmt.Errorf("report: %w", err)
	}
	var page bytes.Buffer
	size := 256 << 10 // a guess at the text
	for _, png := range p.PNGs {
		size += base64.StdEncoding.EncodedLen(len(png))
	}
	page.Grow(size)
	if err := t.Execute(&page, p.view()); err != nil {
		return nil, fmt.Errorf("report: %w", err)
	}
	return page.Bytes(), nil
}

// typeset escapes text, and sets its Unicode subscripts and superscripts, which few fonts have in full.
func typeset(text string) template.HTML {
	var html strings.Builder
	for _, run := range script.Runs(tables.Printable(text)) {
		escaped := template.HTMLEscapeString(run.Text)
		switch run.Level {
		case script.Normal:
			html.WriteString(escaped)
		case script.Sub:
			html.WriteString("<sub>" + escaped + "</sub>")
		case script.Super:
			html.WriteString("<sup>" + escaped + "</sup>")
		}
	}
	return template.HTML(html.String())
}

var classes = map[verdict.Verdict]string{
	verdict.Reproduced: "reproduced", verdict.Explained: "explained", verdict.KnownToDiffer: "known", verdict.Rough: "rough", verdict.Different: "different",
}

// mark shows a verdict as a symbol, so that colour only repeats it.
func mark(v verdict.Verdict) template.HTML {
	return template.HTML(`<span class="badge ` + classes[v] + `" title="` + template.HTMLEscapeString(string(v)) + `">` + v.Mark() + "</span>")
}

// numberRows sets hundreds of lines of a table, which a template would take most of a warm run to do.
func numberRows(numbers []verdict.Finding) template.HTML {
	var html strings.Builder
	for _, f := range numbers {
		fmt.Fprintf(&html, "<tr><td>%s</td><td>%s</td><td>%s</td><td>%s</td><td>%s %s %s</td></tr>\n",
			typeset(f.String()), typeset(f.Ours), typeset(f.Theirs), formatZ(f.Z), mark(f.Verdict), f.Phrase(), typeset(f.Detail))
	}
	return template.HTML(html.String())
}

var mathSigns = strings.NewReplacer("-", "−", "Inf", "∞")

func formatZ(z tables.Number) string {
	if !z.Given() {
		return ""
	}
	return mathSigns.Replace(fmt.Sprintf("%+.1f", z))
}

// source is a whole attribute because base64 needs no escaping, and escaping megabytes as a URL is slow.
func source(png []byte) template.HTMLAttr {
	return template.HTMLAttr(`src="data:image/png;base64,` + base64.StdEncoding.EncodeToString(png) + `"`)
}
