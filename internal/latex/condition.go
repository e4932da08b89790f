package latex

import "strings"

// conditions follows \iffalse and the switches of \newif. Of any other \if, both branches are read.
type conditions struct {
	known map[string]bool
	open  []bool // whether each was decided
}

// isCondition reports whether a command is closed by \fi.
func (c *conditions) isCondition(name string) bool {
	if !strings.HasPrefix(name, `\if`) {
		return false
	}
	switch name[3:] {
	case "", "x", "num", "dim", "odd", "case", "cat", "defined", "csname", "vmode", "hmode", "inner", "void", "eof", "pdf":
		return true
	}
	_, known := c.known[name]
	return known || strings.HasPrefix(name, `\if@`)
}

// branch acts on a command that sets or tests a switch, and reports whether it is done with.
func (r *reader) branch(t token) bool {
	c := &r.conditions
	last := len(c.open) - 1
	switch {
	case t.text == `\newif`:
		c.known[r.rawNotSpace().text] = false
		return true
	case c.isCondition(t.text):
		value, decided := c.known[t.text]
		if !decided || value || r.skipBranch() == `\else` {
			c.open = append(c.open, decided)
		}
		return decided
	case t.text == `\else` && last >= 0 && c.open[last]:
		r.skipBranch()
		c.open = c.open[:last]
		return true
	case t.text == `\fi` && last >= 0:
		decided := c.open[last]
		c.open = c.open[:last]
		return decided
	}
	name, value := strings.CutSuffix(t.text[1:], "true")
	if !value {
		name = strings.TrimSuffix(name, "false")
	}
	if len(name) == len(t.text)-1 {
		return false
	}
	_, isSwitch := c.known[`\if`+name]
	if isSwitch {
		c.known[`\if`+name] = value
	}
	return isSwitch
}

// skipBranch returns the \else or \fi that ends it.
func (r *reader) skipBranch() string {
	for depth := 0; ; {
		switch t := r.raw(); {
		case t.text == "" || depth == 0 && (t.text == `\else` || t.text == `\fi`):
			return t.text
		case t.text == `\fi`:
			depth--
		case r.conditions.isCondition(t.text):
			depth++
		}
	}
}
