package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"phaselab/tables"
)

// Summary says in a sentence, with no full stop, how many numbers agree.
func (r *Result) Summary() string {
	tally := map[Status]int{}
	for _, o := range r.Cells {
		tally[o.Status]++
	}
	switch {
	case r.Agree && len(r.Cells) == 1:
		return "the published number agrees"
	case r.Agree:
		return fmt.Sprintf("all %d published numbers agree", len(r.Cells))
	}
	var parts []string
	for _, kind := range []struct {
		status    Status
		one, many string
	}{{Differs, "differs", "differ"}, {Unpaired, "has no counterpart", "have no counterpart"}, {Unreadable, "cannot be read", "cannot be read"}, {Agrees, "agrees", "agree"}} {
		if n := tally[kind.status]; n == 1 {
			parts = append(parts, "1 "+kind.one)
		} else if n > 1 {
			parts = append(parts, fmt.Sprintf("%d %s", n, kind.many))
		}
	}
	return fmt.Sprintf("of %s, %s", counted(len(r.Cells), "published number"), strings.Join(parts, ", "))
}

// Preamble returns the sentences that say what was compared, and how.
func (r *Result) Preamble() []string {
	sentences := slices.Concat([]string{"Published: " + r.Published.String(), "Rerun: " + r.Rerun.String(), r.Rule}, r.Notes)
	if len(r.Ignored) > 0 {
		sentences = append(sentences, "Ignored, as text: "+strings.Join(r.Ignored, "; ")+".")
	}
	return sentences
}

// Differences returns a line for each cell that fails.
func (r *Result) Differences() (lines []string) {
	for _, o := range r.Cells {
		if o.Status == Agrees {
			continue
		}
		line := fmt.Sprintf("%s: row %s, column %s: published %s", o.Place, name(r.table.rows, o.at.row), name(r.table.columns, o.at.column), clipped(o.Published))
		if o.Rerun != "" {
			line += ", rerun " + o.Rerun
		}
		if o.Reason != "" {
			line += " (" + o.Reason + ")"
		}
		lines = append(lines, line)
	}
	return lines
}

// Advice returns the explanations and, where a rerun with errors of its own was held to the digits, what else may be meant.
func (r *Result) Advice() []string {
	if !r.noisy {
		return r.Explanations
	}
	return append(slices.Clip(r.Explanations), "A run with other random draws will not give the same digits. To allow for sampling error, say what a ± is with --spread.")
}

var marks = map[Status]string{Differs: "✗", Unpaired: "?", Unreadable: "?"}

// legend explains the marks that are used.
func (r *Result) legend() string {
	var parts []string
	if slices.ContainsFunc(r.Cells, func(o Outcome) bool { return o.Status == Differs }) {
		parts = append(parts, "✗ differs from the rerun.")
	}
	if slices.ContainsFunc(r.Cells, func(o Outcome) bool { return o.Status == Unpaired || o.Status == Unreadable }) {
		parts = append(parts, "? could not be compared.")
	}
	return strings.Join(parts, " ")
}

// mostShown is the size of the largest table that is printed whole. Of a larger one, only rows that fail are.
const mostShown = 2000

// marked returns the published table, header first, with each cell as style sets it. It is nil if even the rows that fail are too many.
func (r *Result) marked(style func(text, mark string) string) [][]string {
	t := r.table
	shown := slices.Repeat([]bool{len(t.rows)*len(t.columns) <= mostShown}, len(t.rows))
	failed := map[position]string{}
	for _, o := range r.Cells {
		if o.Status != Agrees {
			failed[o.at], shown[o.at.row] = marks[o.Status], true
		}
	}
	lines := [][]string{{style(t.corner, "")}}
	for _, h := range t.columns {
		lines[0] = append(lines[0], style(h.text, ""))
	}
	for i, h := range t.rows {
		if !shown[i] {
			continue
		}
		if len(lines)*len(t.columns) > mostShown {
			return nil
		}
		line := []string{style(h.text, "")}
		for j := range t.columns {
			line = append(line, style(cmp.Or(t.at(position{i, j}), &cell{}).Text, failed[position{i, j}]))
		}
		lines = append(lines, line)
	}
	if len(lines) == 1 {
		return nil
	}
	return lines
}

// Table returns the published table for a terminal, with the cells that fail marked.
func (r *Result) Table(width int) string {
	lines := r.marked(func(text, mark string) string { return strings.TrimSpace(clipped(text) + " " + mark) })
	switch {
	case lines == nil:
		return ""
	case r.Agree:
		return tables.InBands(lines, 0, width)
	}
	return tables.InBands(lines, 0, width) + "\n  " + r.legend() + "\n"
}

// Markdown returns the whole result, for a pull request.
func (r *Result) Markdown() string {
	var out strings.Builder
	list := func(items []string) {
		for i, item := range items {
			if i == 0 {
				out.WriteString("\n")
			}
			out.WriteString("- " + escapeMarkdown(item) + "\n")
		}
	}
	fmt.Fprintf(&out, "**%s.**\n", Capital(r.Summary()))
	for _, sentence := range r.Advice() {
		out.WriteString("\n" + escapeMarkdown(sentence) + "\n")
	}
	for i, line := range r.marked(func(text, mark string) string {
		if mark == "" {
			return escapeMarkdown(text)
		}
		return "**" + escapeMarkdown(text) + "** " + mark
	}) {
		if row := "| " + strings.Join(line, " | ") + " |\n"; i == 0 {
			out.WriteString("\n" + row + "|---" + strings.Repeat("|--:", len(line)-1) + "|\n")
		} else {
			out.WriteString(row)
		}
	}
	if !r.Agree {
		out.WriteString("\n" + r.legend() + "\n")
	}
	list(r.Differences())
	out.WriteString("\nWhat was compared:\n")
	list(r.Preamble())
	return out.String()
}

// Capital starts one of our own sentences with a capital letter.
func Capital(sentence string) string { return strings.ToUpper(sentence[:1]) + sentence[1:] }

// markdownEscapes also puts a word joiner into what GitHub would make a mention or a link of, whatever is escaped.
var markdownEscapes = func() *strings.Replacer {
	pairs := []string{"@", "@&#8288;", "#", `\#&#8288;`, "://", ":&#8288;//", "www.", "www&#8288;.", "<", "&lt;", ">", "&gt;", "&", "&amp;"}
	for _, r := range "\\`*_[]|~$!" {
		pairs = append(pairs, string(r), `\`+string(r))
	}
	return strings.NewReplacer(pairs...)
}()

func escapeMarkdown(text string) string { return markdownEscapes.Replace(tables.Printable(text)) }
