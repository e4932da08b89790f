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
	"phaselab/pipeline/verdict"
	"phaselab/tables"
)

// A Page is all that the report shows.
type Page struct {
	Program  string
	Outputs  []Output
	Findings []verdict.Finding
	NotRerun []provenance.Copy
}

// An Equation is a formula that is cited by name.
type Equation struct {
	Name    string // as it is cited, such as "(20)" or "Proposition 1"
	Formula string // in plain Unicode
	Meaning string // a sentence that says what it is, and defines its symbols
}

// An Output is one rerun.
type Output struct {
	provenance.Record
	Paper string // its title, or empty for a user's own
	PNG   []byte
}

//go:embed page.html style.css
var files embed.FS

var pageTemplate = sync.OnceValues(func() (*template.Template, error) {
	return template.New("page.html").Funcs(template.FuncMap{
		"typeset": typeset,
		"badge":   badge,
		"z":       formatZ,
		"source":  source,
		"tally":   verdict.Tally,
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
	for _, o := range p.Outputs {
		size += base64.StdEncoding.EncodedLen(len(o.PNG))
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

var marks = map[verdict.Verdict]struct{ class, symbol string }{
	verdict.Reproduced:    {"reproduced", "✓"},
	verdict.Explained:     {"explained", "†"},
	verdict.KnownToDiffer: {"known", "≠"},
	verdict.Rough:         {"rough", "~"},
	verdict.Different:     {"different", "✗"},
}

// badge shows a verdict in a word and a symbol, so that colour only repeats it.
func badge(v verdict.Verdict) template.HTML {
	return template.HTML(`<span class="badge ` + marks[v].class + `">` + marks[v].symbol + " " + template.HTMLEscapeString(string(v)) + "</span>")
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
