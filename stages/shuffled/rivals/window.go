package rivals

// unmoved stands, in a list of the stays of runs, for one row that Π did not move.
const unmoved = -1

// A row of a window has its own row of X, where it would stay, and the one that its y came from.
type row struct{ own, truth int }

// A move gives a row of the window another row of X than its true one.
type move struct{ row, to int }

// A window is the rows of a rival, and their neighbours along the cycles of Π.
type window struct {
	rows        []row
	unmovedRows int
	xs          int // the rows of X that they involve
	moves       []move
	runs        [][]move // the same moves: in each run a jump to the next run, and then stays
}

// wholeCycle is the rival that leaves a cycle of Π in place.
func wholeCycle(length int) window {
	w := window{xs: length}
	for i := range length {
		w.rows = append(w.rows, row{own: i, truth: (i + 1) % length})
		w.moves = append(w.moves, move{row: i, to: i})
	}
	return w
}

// neighbours returns how many rows on each side of a run are looked at. Runs are long where a stay costs
// little, and there a better rival may also end far away.
func neighbours(stays int) int { return min(8, 1+(stays+1)/2) }

// ring is the rival that joins runs of so many stays by jumps. A row that stays takes the true match of
// the row before it, so a run's first row must jump, and the true match of its last is left free.
func ring(stays ...int) window {
	var w window
	var firsts, freed []int
	for _, s := range stays {
		first := len(w.rows)
		if s == unmoved {
			w.rows = append(w.rows, row{own: w.xs, truth: w.xs})
			w.unmovedRows++
		} else {
			first += neighbours(s)
			for range 1 + s + 2*neighbours(s) {
				w.rows = append(w.rows, row{own: w.xs, truth: w.xs + 1})
				w.xs++
			}
		}
		w.xs++
		firsts, freed = append(firsts, first), append(freed, w.rows[first+max(0, s)].truth)
	}
	for a, first := range firsts {
		run := []move{{row: first, to: freed[(a+1)%len(stays)]}}
		for i := first + 1; i <= first+stays[a]; i++ {
			run = append(run, move{row: i, to: w.rows[i].own})
		}
		w.runs, w.moves = append(w.runs, run), append(w.moves, run...)
	}
	return w
}
