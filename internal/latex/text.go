package latex

import (
	"strconv"
	"strings"

	"phaselab/internal/grid"
)

// Text returns a short piece of LaTeX, such as a formula in Markdown, as plain text.
func Text(source string) string {
	c := converter{stream: &stream{[]frame{{file: newLexer("", strings.ReplaceAll(strings.ReplaceAll(source, `\%`, "%"), "%", `\%`))}}}}
	return c.text()
}

func (r *reader) plain(tokens []token) string { return (&converter{stream: streamOf(tokens)}).text() }

// A converter turns tokens, whose macros are expanded, into the text that they print.
type converter struct {
	*stream
	out     []byte
	first   token // that prints something
	depth   int
	tooDeep bool
	// The counts of a \multicolumn and a \multirow.
	columns, rows int
}

// mostNested is far deeper than anyone nests scripts or fractions. Each level copies what is inside it.
const mostNested = 10

func (c *converter) text() string {
	for t := c.raw(); t.text != ""; t = c.raw() {
		printed := len(c.out)
		c.convert(t)
		if c.first.file == nil && len(c.out) > printed && t.text != " " {
			c.first = t
		}
	}
	text := string(c.out)
	if strings.Contains(text, "\u2009") {
		text = thinSpaces.Replace(text)
	}
	return grid.Squeeze(text)
}

var thinSpaces = strings.NewReplacer("\u2009 ", " ", " \u2009", " ")

func (c *converter) write(text string) { c.out = append(c.out, text...) }

// inner returns the text of the next argument.
func (c *converter) inner() string {
	inner := converter{stream: streamOf(c.argument()), depth: c.depth + 1}
	if inner.depth > mostNested {
		c.tooDeep = true
		return `\dots`
	}
	text := inner.text()
	c.tooDeep = c.tooDeep || inner.tooDeep
	return text
}

func (c *converter) convert(t token) {
	switch t.text {
	case "{", "}", "$":
	case "~", "&":
		c.write(" ")
	case "^":
		c.superscript(c.inner())
	case "_":
		c.subscript(c.inner())
	default:
		if name, ok := strings.CutPrefix(t.text, primitive); ok {
			c.command(`\` + name)
		} else if t.isCommand() {
			c.command(t.text)
		} else {
			c.write(t.text)
		}
	}
}

func (c *converter) command(name string) {
	if symbol, ok := symbols[name]; ok {
		c.write(symbol)
		return
	}
	if arguments, ok := silent[name]; ok {
		c.skip(arguments)
		return
	}
	if arguments, ok := rules[name]; ok {
		c.skip(arguments)
		return
	}
	switch name {
	case `\multicolumn`:
		count, _ := strconv.Atoi(c.inner())
		c.columns = min(max(count, 1), grid.MaxCells+1)
		c.skip("m")
	case `\multirow`, `\multirowcell`:
		c.skip("o")
		count, _ := strconv.ParseFloat(c.inner(), 64)
		c.rows = int(min(max(count, -grid.MaxCells), grid.MaxCells))
		c.skip("o")
		if name == `\multirow` {
			c.skip("mo")
		}
	case `\textsuperscript`:
		c.superscript(c.inner())
	case `\textsubscript`:
		c.subscript(c.inner())
	case `\frac`, `\dfrac`, `\tfrac`, `\nicefrac`, `\sfrac`:
		c.write(c.inner() + "/" + c.inner())
	case `\num`, `\tablenum`, `\numprint`:
		c.skip("o")
		c.write(siunitx(c.inner()))
	case `\SI`, `\qty`:
		c.skip("o")
		c.write(siunitx(c.inner()) + " " + unit(c.inner()))
	case `\si`, `\unit`:
		c.skip("o")
		c.write(unit(c.inner()))
	case `\kern`, `\hskip`, `\vskip`, `\mkern`:
		c.skipLength()
	default:
		c.write(name + " ")
	}
}

func (c *converter) superscript(text string) {
	_, err := strconv.Atoi(text)
	switch {
	case strings.Trim(text, "*†‡′") == "" || strings.HasPrefix(text, "±"):
		c.write(text)
	case text == "∘":
		c.write("°")
	case err == nil || len(text) == 1:
		c.write("^" + text)
	default:
		c.write("^{" + text + "}")
	}
}

// subscript writes a spread that hangs from a number as one that follows it.
func (c *converter) subscript(text string) {
	before := strings.TrimRight(string(c.out[max(0, len(c.out)-8):]), " %*")
	afterNumber := strings.TrimRight(before, "0123456789") != before
	switch {
	case text == "":
	case strings.HasPrefix(text, "±") || afterNumber && strings.HasPrefix(text, "("):
		c.write(" " + text)
	case afterNumber && strings.Contains(text, ".") && strings.Trim(text, "0123456789.") == "":
		c.write(" ± " + text)
	default:
		c.write("_" + text)
	}
}

// skipLength consumes a length such as -1.5pt.
func (c *converter) skipLength() {
	t := c.raw()
	for strings.ContainsAny(t.text, "+-.0123456789 ") {
		t = c.raw()
	}
	if !t.isCommand() {
		c.raw()
	}
}

// siunitx brackets "1.2 +- 0.3 e-4", where the exponent applies to both numbers.
func siunitx(number string) string {
	mantissa, exponent, scientific := strings.Cut(strings.ToLower(number), "e")
	if scientific && (strings.Contains(mantissa, "±") || strings.Contains(mantissa, "+-")) {
		return "(" + mantissa + ")e" + exponent
	}
	return number
}

var units = strings.NewReplacer(`\milli `, "m", `\micro `, "µ", `\nano `, "n", `\kilo `, "k", `\mega `, "M", `\giga `, "G", `\second`, "s", `\byte`, "B", `\`, "")

func unit(text string) string { return units.Replace(text) }
