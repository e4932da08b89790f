package latex

import (
	"cmp"
	"slices"
	"strings"
)

// A scope is an open environment, with the captions that stand directly in it.
type scope struct {
	name     string
	first    int // the index that its first table has, or will have
	captions []caption
}

type caption struct {
	text   string
	labels []string
	next   int // the index of the table after it
}

func (r *reader) enter(name string) {
	r.macros.enter()
	if len(r.scopes) < maxDepth {
		r.scopes = append(r.scopes, scope{name: name, first: len(r.Tables)})
	}
}

// leave closes an environment, and any inside it that were left open.
func (r *reader) leave(name string) {
	r.macros.leave()
	for i, s := range slices.Backward(r.scopes) {
		if s.name != name {
			continue
		}
		for len(r.scopes) > i {
			r.closeScope()
		}
		return
	}
}

// closeScope gives each table the caption above it or, if the first caption follows a table, the one below.
func (r *reader) closeScope() {
	s := r.scopes[len(r.scopes)-1]
	r.scopes = r.scopes[:len(r.scopes)-1]
	if len(s.captions) == 0 || s.name == "document" {
		return
	}
	if s.first == len(r.Tables) && s.name == "center" && len(r.scopes) > 0 {
		outer := &r.scopes[len(r.scopes)-1]
		outer.captions = append(outer.captions, s.captions...)
	}
	above := s.captions[0].next == s.first
	k := 0
	for i := s.first; i < len(r.Tables); i++ {
		for k+1 < len(s.captions) && (above && s.captions[k+1].next <= i || !above && s.captions[k].next <= i) {
			k++
		}
		table, c := &r.Tables[i], s.captions[k]
		table.Labels = append(table.Labels, c.labels[:min(len(c.labels), mostLabels)]...)
		if table.Caption == "" {
			table.Caption = c.text
		}
	}
}

const mostLabels = 4

// describe reads a caption or a label, and reports whether the command is one.
func (r *reader) describe(t token) bool {
	switch t.text {
	case `\caption`, `\subcaption`, `\tablecaption`:
		r.skip("so")
	case `\captionof`:
		r.skip("smo")
	case `\label`:
		r.label(spell(r.argument()))
		return true
	default:
		return false
	}
	text := r.argument()
	i := len(r.scopes) - 1
	if i < 0 || strings.Contains(r.scopes[i].name, "figure") {
		return true
	}
	s := &r.scopes[i]
	if n := len(s.captions); n == 0 || s.captions[n-1].text != "" && tabulars[s.name] == "" { // A longtable repeats its caption.
		s.captions = append(s.captions, caption{next: len(r.Tables)})
	}
	words := r.plain(r.expanded(text)) // It may hold the label.
	last := &s.captions[len(s.captions)-1]
	last.text = cmp.Or(last.text, words)
	return true
}

// label goes with the last caption of the nearest environment that has one, or else with the nearest float.
func (r *reader) label(name string) {
	for i := len(r.scopes) - 1; i >= 0 && name != ""; i-- {
		s := &r.scopes[i]
		if len(s.captions) == 0 && strings.Contains(s.name, "table") {
			s.captions = append(s.captions, caption{next: len(r.Tables)})
		}
		if n := len(s.captions); n > 0 {
			s.captions[n-1].labels = append(s.captions[n-1].labels, name)
			return
		}
	}
}
