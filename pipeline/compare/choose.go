package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"phaselab/internal/fault"
)

// wanted returns the tables that have a label, with or without its "tab:", or else the one of that number.
func wanted(all []candidate, want string) []candidate {
	exactly := func(label string) bool { return label == want }
	roughly := func(label string) bool {
		_, rest, _ := strings.Cut(label, ":")
		return strings.EqualFold(label, want) || strings.EqualFold(rest, want)
	}
	labelled := func(is func(string) bool) []candidate {
		return slices.DeleteFunc(slices.Clone(all), func(c candidate) bool { return !slices.ContainsFunc(c.Labels, is) })
	}
	if found := labelled(exactly); len(found) > 0 {
		return found
	}
	if n, err := strconv.Atoi(want); err == nil && 1 <= n && n <= len(all) {
		return all[n-1 : n]
	}
	return labelled(roughly)
}

// A ChoiceError says that the user must choose among tables.
type ChoiceError struct {
	Problem string
	Tables  []Source
}

func (e ChoiceError) Error() string { return e.Problem }

// Lines lists the tables, one on each line.
func (e ChoiceError) Lines() (lines []string) {
	const most = 100
	for _, s := range e.Tables[:min(len(e.Tables), most)] {
		lines = append(lines, fmt.Sprintf("%3d  %s%s", s.Number, s.Place, s.title()))
	}
	if len(e.Tables) > most {
		lines = append(lines, fmt.Sprintf("and %d more", len(e.Tables)-most))
	}
	return lines
}

func choiceError(among []candidate, format string, args ...any) error {
	e := ChoiceError{Problem: fmt.Sprintf(format, args...)}
	for _, c := range among {
		e.Tables = append(e.Tables, c.Source)
	}
	return fault.Input("%w", e)
}

// A choice is a table from each file, with the pairing of their cells.
type choice struct {
	published, rerun candidate
	*pairing
}

func newChoice(theirs, ours candidate) (choice, error) {
	published, err := theirs.readings()
	rerun, oursErr := ours.readings()
	if err = cmp.Or(err, oursErr); err != nil {
		return choice{}, err
	}
	return choice{theirs, ours, pair(published, rerun)}, nil
}

// choose pairs the only table of each file or, where one file has several, the only one whose headings fit.
func choose(theirs, ours []candidate) (choice, error) {
	switch {
	case len(theirs) > 1 && len(ours) > 1:
		return choice{}, choiceError(theirs, "both files have several tables")
	case len(theirs) > 1:
		return search(theirs, ours[0], func(c candidate) (choice, error) { return newChoice(c, ours[0]) })
	case len(ours) > 1:
		return search(ours, theirs[0], func(c candidate) (choice, error) { return newChoice(theirs[0], c) })
	}
	c, err := newChoice(theirs[0], ours[0])
	if err == nil && c.pairing == nil {
		err = fault.Input("the tables cannot be paired, by their headings or by position. %s %s", theirs[0].outline(), ours[0].outline())
	}
	return c, err
}

// search looks among several tables for one whose rows and columns both fit the single table's by their headings.
// Failing that, it takes one where only rows or columns do, and the others fit by position.
func search(several []candidate, single candidate, try func(candidate) (choice, error)) (choice, error) {
	readings, err := single.readings()
	if err != nil {
		return choice{}, err
	}
	words := headingWords(readings)
	for _, directions := range []int{2, 1} {
		var fitting []choice
		for _, c := range several {
			if len(fitting) > few || c.mentions(words)+count(c.broken) < directions {
				continue
			}
			tried, err := try(c)
			if err != nil {
				return choice{}, err
			}
			if tried.pairing != nil && tried.directions() == directions {
				fitting = append(fitting, tried)
			}
		}
		if best, isClear := theOne(fitting); isClear {
			return best, nil
		} else if fitting != nil {
			return choice{}, choiceError(several, "more than one of the %d tables has headings that match", len(several))
		}
	}
	return choice{}, choiceError(several, "none of the %d tables has headings that match", len(several))
}

// directions is 2 if headings pair both rows and columns, 1 if they pair one of those and position the other, and else 0.
func (c choice) directions() int {
	n := count(c.rows.isByHeading()) + count(c.columns.isByHeading())
	if n == 1 && !c.isComplete() {
		return 0
	}
	return n
}

// theOne returns the only choice, or the only complete one if no other pairs as many cells.
func theOne(fitting []choice) (best choice, isClear bool) {
	if len(fitting) == 0 || len(fitting) > few {
		return choice{}, false
	}
	size := func(c choice) int { return c.rows.count(byPosition) * c.columns.count(byPosition) }
	best = slices.MaxFunc(fitting, func(a, b choice) int { return size(a) - size(b) })
	return best, !slices.ContainsFunc(fitting, func(c choice) bool {
		isOutdone := best.isComplete() && !c.isComplete() && size(c) < size(best)
		return c.pairing != best.pairing && !isOutdone
	})
}

func headingWords(readings []reading) map[string]bool {
	words := map[string]bool{}
	for _, read := range readings {
		if t := read(); t != nil {
			for _, h := range slices.Concat(t.rows, t.columns) {
				for _, word := range h.words {
					words[stem(word)] = true
				}
			}
		}
	}
	return words
}

func stem(word string) string {
	if isNumberWord(word) {
		return word
	}
	return word[:min(len(word), shortestAbbreviation)]
}

// mentions is a quick test of which tables are worth reading. It counts, of a table's top and its left side, those that have any of the words.
func (c candidate) mentions(words map[string]bool) int {
	top, left := c.rows == nil, c.rows == nil
	for i, row := range c.rows {
		for j, cell := range row.Cells {
			mayHeadColumn := !top && j > 0 && (i <= mostNumericRows || i < mostHeaderRows && hasLetters(cell.Text))
			mayHeadRow := !left && i > 0 && (j == 0 || j < mostStub && hasLetters(cell.Text))
			if (mayHeadColumn || mayHeadRow) && !strings.Contains(cell.Text, "±") && slices.ContainsFunc(wordsOf(cell.Text), func(word string) bool { return words[stem(word)] }) {
				top, left = top || mayHeadColumn, left || mayHeadRow
			}
		}
	}
	return count(top) + count(left)
}

// outline names a table's rows and columns, as they would be read with no other table to go by.
func (c candidate) outline() string {
	readings, _ := c.readings() // It was read before.
	var plain *table
	for _, read := range readings {
		if t := read(); t != nil && len(t.entries) > 0 && (plain == nil || plain.columns[0].text == "" && t.corner != "" && len(t.columns[0].words) > 0) {
			plain = t
		}
	}
	if plain == nil {
		return c.File + " has no numbers."
	}
	return fmt.Sprintf("%s has %s and %s.", c.File, listHeadings("row", plain.rows), listHeadings("column", plain.columns))
}

func listHeadings(what string, headings []heading) string {
	var names []string
	for i, h := range headings {
		if h.text != "" {
			names = append(names, name(headings, i))
		}
	}
	if names == nil {
		return counted(len(headings), "unnamed "+what)
	}
	return counted(len(headings), what) + " (" + firstFew(names, ", ") + ")"
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
