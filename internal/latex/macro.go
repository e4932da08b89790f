package latex

import (
	"slices"
	"strconv"
	"strings"
)

// A macro is a command that only puts its arguments into a text.
type macro struct {
	body       []token
	parameters int
	// fallback is the first argument where that is optional and left out.
	fallback    []token
	hasFallback bool
	// structural is set if it may give a table, a file, a caption or a definition. Others are expanded only where their text is needed.
	structural bool
	// rows is set if it holds whole cells, which are then reported at the lines where they are typed.
	rows bool
}

// macros holds definitions, which end with the group or environment that they are made in.
type macros struct {
	defined map[string]*macro
	groups  int
	undo    []replaced
	tokens  int // that they have given
}

type replaced struct {
	name  string
	was   *macro
	group int
}

func (m *macros) enter() { m.groups++ }

func (m *macros) leave() {
	m.groups = max(0, m.groups-1)
	for n := len(m.undo); n > 0 && m.undo[n-1].group > m.groups; n-- {
		m.defined[m.undo[n-1].name] = m.undo[n-1].was
		m.undo = m.undo[:n-1]
	}
}

// set defines a name or, given nil, makes it unknown.
func (m *macros) set(name string, to *macro, global bool) {
	if !global && m.groups > 0 {
		m.undo = append(m.undo, replaced{name, m.defined[name], m.groups})
	}
	m.defined[name] = to
}

var structure = []string{`\begin`, `\end`, `\input`, `\include`, `\caption`, `\label`, `\newcommand`, `\renewcommand`, `\iffalse`, `\fi`}

// with completes a macro. It returns nil for one that uses TeX's own internals.
func (m *macros) with(made macro, body []token) *macro {
	made.body = body
	made.structural = len(body) == 0 && made.parameters > 0 // It hides its argument, which may be an old table.
	for _, t := range body {
		made.rows = made.rows || t.text == "&"
		if !t.isCommand() {
			continue
		}
		if len(t.text) > 2 && strings.Contains(t.text, "@") && t.text != `\@@input` {
			return nil
		}
		inner := m.defined[t.text]
		made.structural = made.structural || slices.Contains(structure, t.text) || inner != nil && inner.structural
	}
	return &made
}

// plainParameters are those of a \def with no delimiters between them.
const plainParameters = "#1#2#3#4#5#6#7#8#9"

// define reads a definition, and reports whether the command starts one.
func (r *reader) define(t token) bool {
	switch t.text {
	case `\newcommand`, `\renewcommand`, `\providecommand`, `\DeclareRobustCommand`, `\newrobustcmd`, `\renewrobustcmd`:
		r.skip("s")
		name, made := spell(r.argument()), r.signature()
		if m := r.macros.with(made, r.argument()); t.text != `\providecommand` || r.macros.defined[name] == nil && !isKnown(name) {
			r.macros.set(name, m, false)
		}
	case `\NewDocumentCommand`, `\RenewDocumentCommand`, `\DeclareDocumentCommand`:
		name, kinds := spell(r.argument()), strings.ReplaceAll(spell(r.argument()), " ", "")
		m := r.macros.with(macro{parameters: len(kinds)}, r.argument())
		if strings.Trim(kinds, "m") != "" {
			m = nil
		}
		r.macros.set(name, m, false)
	case `\def`, `\gdef`, `\edef`, `\xdef`:
		name, pattern := r.raw().text, spell(r.until("{"))
		m := r.macros.with(macro{parameters: len(pattern) / 2}, r.until("}"))
		frozen := m != nil && (t.text == `\edef` || t.text == `\xdef`) && slices.ContainsFunc(m.body, token.isCommand)
		if frozen || !strings.HasPrefix(plainParameters, pattern) {
			m = nil
		}
		r.macros.set(name, m, t.text == `\gdef` || t.text == `\xdef`)
	case `\let`:
		name := r.raw().text
		r.has("=")
		r.let(name, r.rawNotSpace())
	case `\newenvironment`, `\renewenvironment`:
		r.skip("s")
		r.defineEnvironment(spell(r.argument()))
	case `\newcolumntype`:
		r.skip("mom")
	default:
		return false
	}
	return true
}

// signature reads the [2][default] of a definition.
func (r *reader) signature() (m macro) {
	count, _ := r.optional()
	m.parameters, _ = strconv.Atoi(spell(count))
	m.parameters = min(max(m.parameters, 0), 9)
	m.fallback, m.hasFallback = r.optional()
	return m
}

func (r *reader) let(name string, to token) {
	if value, ok := r.conditions.known[to.text]; ok {
		r.conditions.known[name] = value
		return
	}
	m := r.macros.defined[to.text]
	if m == nil && isKnown(to.text) {
		to.text = primitive + to.text[1:]
		m = &macro{body: []token{to}}
	}
	if !isKnown(name) || m != nil && to.text != primitive+"relax" {
		r.macros.set(name, m, false)
	}
}

// primitive begins a command that keeps its built-in meaning, as after \let\oldpm\pm, however the name is then redefined.
const primitive = `\built-in `

// defineEnvironment keeps only an environment that wraps others, such as a tabular.
func (r *reader) defineEnvironment(name string) {
	made := r.signature()
	begin, end := r.macros.with(made, r.argument()), r.macros.with(macro{}, r.argument())
	if begin != nil && end != nil && begin.structural && tabulars[name] == "" {
		end.structural = true
		r.macros.set(`\begin{`+name+"}", begin, false)
		r.macros.set(`\end{`+name+"}", end, false)
	}
}

// expand puts the text of a macro in its place, and reports whether there is one of that name to expand.
func (r *reader) expand(call token, name string) bool {
	m := r.macros.defined[name]
	if m == nil || r.expanding == 0 && !m.structural {
		return false
	}
	if call.depth >= maxDepth {
		r.fail(call, "the macro %s never ends: it is defined in a circle, or nested more than %d deep", name, maxDepth)
		return true
	}
	arguments := r.arguments(m)
	var text []token
	most := maxExpansion + 2*r.bytes
	for i := 0; i < len(m.body) && r.macros.tokens+len(text) <= most; i++ {
		t := m.body[i]
		if t.text == "#" && i+1 < len(m.body) {
			i++
			if k, _ := strconv.Atoi(m.body[i].text); 1 <= k && k <= len(arguments) {
				text = append(text, arguments[k-1]...)
				continue
			}
		}
		if !m.rows {
			t.file, t.line = call.file, call.line
		}
		text = append(text, t)
	}
	for i := range text {
		text[i].depth = call.depth + 1
	}
	r.macros.tokens += len(text) + len(m.body)
	if r.macros.tokens > most {
		r.fail(call, "the macros, such as %s here, expand to more than %d characters", name, most)
		return true
	}
	r.putBack(text...)
	return true
}

func (r *reader) arguments(m *macro) [][]token {
	arguments := make([][]token, m.parameters)
	for i := range arguments {
		if i > 0 || !m.hasFallback {
			arguments[i] = r.argument()
		} else if given, ok := r.optional(); ok {
			arguments[i] = given
		} else {
			arguments[i] = m.fallback
		}
	}
	return arguments
}
