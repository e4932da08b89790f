package recovery

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"phaselab/internal/linkage"
)

// A Finding is one thing that happened to the files. Findings are listed by kind, in the order below.
type Finding struct {
	Kind string `json:"kind"` // order, shift, swap, move, repeat, unsure, outliers or column
	Text string `json:"text"`
	Rows []int  `json:"y_rows,omitempty"` // data rows, from 1
	// Evidence gives the best and second-best partners of the rows that it names.
	Evidence []string `json:"evidence,omitempty"`
}

// leastRun is how many rows in succession make a stretch.
const leastRun = 5

func (j *Join) rowFindings() []Finding {
	if j.result.Verdict != linkage.Trusted && j.result.Verdict != linkage.MostlyWrong {
		return nil
	}
	if j.result.Order != "" {
		return append([]Finding{{Kind: "order", Text: j.result.Order}}, j.outliers()...)
	}
	found, told := j.stretches()
	var swaps, moves, repeats, guesses []Finding
	byConfidence := slices.SortedStableFunc(slices.Values(j.pairs), func(a, b pair) int { return cmp.Compare(b.Confidence, a.Confidence) })
	holder := map[int]pair{}
	for _, p := range j.pairs {
		holder[p.given] = p
	}
	for _, p := range byConfidence {
		name, other := j.y.name(p.y), holder[p.Partner]
		switch {
		case told[p.y]:
		case p.repeat:
			repeats = append(repeats, j.finding("repeat", fmt.Sprintf("Y's %s looks like a second sample of %s", name, j.x.name(p.Best)), p))
		case p.status == moved && other.status == moved && other.Partner == p.given:
			first, second := j.pairs[min(p.y, other.y)], j.pairs[max(p.y, other.y)]
			swaps = append(swaps, j.finding("swap", fmt.Sprintf("%s and %s are swapped", j.y.name(first.y), j.y.name(second.y)), first, second))
			told[other.y] = true
		case p.status == moved:
			moves = append(moves, j.finding("move", fmt.Sprintf("Y's %s belongs with X's %s", name, j.x.name(p.Partner)), p))
		case p.Suspect && p.Partner >= 0:
			guesses = append(guesses, j.finding("unsure", fmt.Sprintf("Y's %s is misplaced, and the best guess is X's %s", name, j.x.name(p.Partner)), p))
		case p.Suspect:
			guesses = append(guesses, j.finding("unsure", fmt.Sprintf("Y's %s is misplaced, and has no partner", name), p))
		}
	}
	return slices.Concat(found, swaps, moves, repeats, guesses, j.outliers())
}

func (j *Join) finding(kind, text string, rows ...pair) Finding {
	f := Finding{Kind: kind, Text: text}
	for _, p := range rows {
		evidence := fmt.Sprintf("%s fits %s best (misfit %s)", j.y.name(p.y), j.x.name(p.Best), misfitText(p.misfit.best))
		if p.Second >= 0 {
			evidence += fmt.Sprintf(", then %s (%s)", j.x.name(p.Second), misfitText(p.misfit.second))
		}
		if !math.IsNaN(p.misfit.before) {
			evidence += "; as given, " + misfitText(p.misfit.before)
		}
		f.Rows, f.Evidence = append(f.Rows, p.y+1), append(f.Evidence, evidence)
	}
	return f
}

// places returns, for each row of Y, where its partner stands in the given order. For a row that stays, that is its own number.
func (j *Join) places() []int {
	place := make([]int, len(j.pairs))
	givenTo := map[int]int{}
	for _, p := range j.pairs {
		givenTo[p.given] = p.y
	}
	for row, p := range j.pairs {
		y, given := givenTo[p.Partner]
		switch {
		case p.Partner < 0 || j.x.id >= 0 && !given:
			place[row] = -1
		case given:
			place[row] = y
		default:
			place[row] = p.Partner
		}
	}
	return place
}

// stretches finds runs of rows that moved together, and marks the rows in them.
func (j *Join) stretches() (found []Finding, told map[int]bool) {
	place, told := j.places(), map[int]bool{}
	for first, last := 0, 0; first < len(place)-1; first = last + 1 {
		step := place[first+1] - place[first]
		for last = first; (step == 1 || step == -1) && last+1 < len(place) && place[last+1] >= 0 && place[last+1]-place[last] == step; {
			last++
		}
		if last-first+1 < leastRun || place[first] < 0 || step == 1 && place[first] == first {
			last = max(first, last-1)
			continue
		}
		text := fmt.Sprintf("%s of Y are shifted by %+d: they belong with %s of X", j.y.span(first, last), place[first]-first,
			j.x.span(j.pairs[first].Partner, j.pairs[last].Partner))
		if step < 0 {
			text = j.y.span(first, last) + " of Y are in reversed order"
		}
		found = append(found, Finding{Kind: "shift", Text: text, Rows: numbers(first, last)})
		for row := first; row <= last; row++ {
			told[row] = true
		}
	}
	if subset := j.orderedSubset(place); subset != "" {
		for row := range place {
			told[row] = true
		}
		return []Finding{{Kind: "order", Text: subset}}, told
	}
	return found, told
}

// orderedSubset describes files whose partners are in the same order, with too many gaps to list.
func (j *Join) orderedSubset(place []int) string {
	placed, gaps := slices.DeleteFunc(slices.Clone(place), func(at int) bool { return at < 0 }), 0
	for row := 1; row < len(place); row++ {
		gaps += count(place[row] >= 0 && place[row] != place[row-1]+1)
	}
	switch nx, ny := len(j.x.Rows), len(j.y.Rows); {
	case gaps < leastRun || j.x.id >= 0 || !slices.IsSorted(placed) || max(nx-ny, ny-nx) < leastRun:
		return ""
	case ny < nx:
		return fmt.Sprintf("Y is %d of X's %d rows, in order", ny, nx)
	default:
		return fmt.Sprintf("X is %d of Y's %d rows, in order", nx, ny)
	}
}

func (s *side) span(first, last int) string {
	if s.id >= 0 {
		return s.name(first) + " to " + s.name(last)
	}
	return fmt.Sprintf("rows %d-%d", first+1, last+1)
}

func numbers(first, last int) (rows []int) {
	for row := first; row <= last; row++ {
		rows = append(rows, row+1)
	}
	return rows
}

// outliers tells of the stretches that are mostly outliers, and then of the rest.
func (j *Join) outliers() (found []Finding) {
	var runs [][]int
	for _, p := range j.pairs {
		switch last := len(runs) - 1; {
		case !p.outlier:
		case last >= 0 && p.y-runs[last][len(runs[last])-1] < leastRun:
			runs[last] = append(runs[last], p.y)
		default:
			runs = append(runs, []int{p.y})
		}
	}
	single, names := Finding{Kind: "outliers"}, []string{}
	for _, run := range runs {
		if first, last := run[0], run[len(run)-1]; len(run) >= 2*leastRun && 2*len(run) > last-first {
			found = append(found, Finding{Kind: "outliers", Rows: numbers(first, last),
				Text: j.y.span(first, last) + " of Y read differently from the rest, but no better partners are shown"})
			continue
		}
		for _, row := range run {
			single.Rows, names = append(single.Rows, row+1), append(names, j.y.name(row))
		}
	}
	if single.Text = "outliers, which fit badly but have no better partner: " + brief(names); len(names) > 0 {
		found = append(found, single)
	}
	return found
}
