package tablefile

import (
	"html"
	"strings"

	"phaselab/internal/grid"
	"phaselab/internal/latex"
	"phaselab/internal/lazy"
)

var (
	// ruledLine matches the line under the header of a table that is drawn with bars, or a row with a bar at each end.
	ruledLine   = lazy.Regexp(`(?m)^[ >]*(\|? *:?-+:? *[|+] *:?-[-:|+ ]*|[|│].*[|│].*[|│] *)$`)
	htmlComment = lazy.Regexp(`(?s)<!--.*?-->`)
	captionLine = lazy.Regexp(`(?i)^[*_]*(table:|(table|tab\.) ?([a-z]?[\d.]*\d|[ivx]+)[*_]*([:.]([ *_]|$)|$| [^.]*\pL\.?$))`)
	bars        = strings.NewReplacer(`\|`, "\x00", "│", "|", "┃", "|")
)

// isRule reports whether a line is only drawn: with dashes, bars or box characters.
func isRule(line string) bool {
	isBox := func(r rune) bool { return '─' <= r && r <= '╿' }
	drawn := strings.TrimFunc(line, func(r rune) bool { return isBox(r) || strings.ContainsRune("-=_+|: ", r) })
	return drawn == "" && strings.ContainsAny(line, "-=_─━═")
}

// markdown reads each run of lines with bars as a table. Its caption is the heading or "Table:" line before it.
// Rows with no rule of their own, after nothing but blank lines or comments, go on with the table above, or they would go unchecked.
func markdown(name, text string) (tables []grid.Grid) {
	text = htmlComment().ReplaceAllStringFunc(text, func(comment string) string { return strings.Repeat("\n", strings.Count(comment, "\n")) })
	var table grid.Grid
	var ruled, hasRule, drawn, followsTable bool
	for i, line := range strings.Split(text+"\n", "\n") {
		line, place := strings.TrimSpace(strings.TrimLeft(line, " >")), grid.Place{File: name, Line: i + 1}
		switch {
		case isRule(line) && strings.ContainsAny(line, "|+─━═"):
			ruled, hasRule, drawn = true, true, true
			continue
		case strings.ContainsAny(line, "|│┃"):
			line = bars.Replace(line)
			drawn = drawn || line[0] == '|'
			cells := strings.Split(strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|"), "|")
			for j := range cells {
				cells[j] = strings.ReplaceAll(cells[j], "\x00", "|")
			}
			row := newRow(place, cells)
			row.Ruled, ruled = ruled, false
			table.Rows = append(table.Rows, row)
			continue
		case len(table.Rows) > 0 && followsTable && !hasRule && drawn:
			above := &tables[len(tables)-1]
			above.Rows = append(above.Rows, table.Rows...)
		case len(table.Rows) > 0 && drawn:
			table.Place = table.Rows[0].Cells[0].Place
			tables, table.Caption, followsTable = append(tables, table), "", true
		}
		table.Rows, followsTable = nil, followsTable && line == ""
		ruled, hasRule, drawn = false, false, false
		if strings.HasPrefix(line, "#") || captionLine().MatchString(line) {
			table.Caption = unmarked(strings.TrimLeft(line, "#"))
		}
	}
	return tables
}

var (
	formula  = lazy.Regexp(`\$\$?[^$]+\$\$?|\\\(.*?\\\)`)
	hidden   = lazy.Regexp(`~~.*?~~|<(s|del)>.*?</(s|del)>|\[\^\w+\]|(?i)</?(b|i|u|em|strong|span|font|mark|code|small|ins|a|sub)( [^<>]*)?>`)
	lineTag  = lazy.Regexp(`(?i)<br */?>`)
	raised   = lazy.Regexp(`(?i)<sup>(.*?)</sup>`)
	link     = lazy.Regexp(`\[([^\[\]\\]*)\]\([^()]*\)`)
	emphasis = lazy.Regexp("(^|[ (])(?:\\*{1,3}([^* ][^*]*)\\*{1,3}|_{1,2}([^_ ](?:[^_]|_[^_ ])*)_{1,2}|`([^`]+)`)")
	escaped  = lazy.Regexp(`\\([[:punct:]]|$)`)
)

// unmarked returns the text of a cell that may hold Markdown, HTML or formulas.
func unmarked(text string) string {
	if !strings.ContainsAny(text, "$\\~<[*`&") && !strings.HasPrefix(strings.TrimSpace(text), "_") {
		return grid.Squeeze(text)
	}
	text = formula().ReplaceAllStringFunc(text, func(source string) string {
		if isPrice := strings.ContainsAny(source[len(source)-2:], " (±-–"); isPrice && !strings.Contains(source, `\`) { // $5 ± $1
			return source
		}
		return latex.Text(source)
	})
	text = hidden().ReplaceAllString(text, "")
	text = lineTag().ReplaceAllString(text, " ")
	text = raised().ReplaceAllString(text, "^{$1}")
	text = link().ReplaceAllString(text, "$1")
	text = emphasis().ReplaceAllString(grid.Squeeze(text), "$1$2$3$4")
	return grid.Squeeze(html.UnescapeString(escaped().ReplaceAllString(text, "$1")))
}
