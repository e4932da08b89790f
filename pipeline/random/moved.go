package random

import "fmt"

// Moved fills perm with a permutation that is uniform among those that move
// exactly h rows. It panics if there is none: h must be 0 or in [2, len(perm)].
func Moved(k Key, perm []int, h int) {
	n := len(perm)
	if h < 0 || h == 1 || h > n {
		panic(fmt.Sprintf("random: no permutation of %d rows moves exactly %d", n, h))
	}
	r := k.Rand()
	rows := r.Perm(n)[:h]
	for i := range perm {
		perm[i] = i
	}
	// Shuffle the chosen rows until none stays put: about e tries. Each step of
	// Fisher-Yates settles one row, so a try can stop at its first fixed point.
	for settled := 0; settled < h; {
		row, other := rows[settled], rows[settled+r.IntN(h-settled)]
		perm[row], perm[other] = perm[other], perm[row]
		settled++
		if perm[row] == row {
			settled = 0
		}
	}
}
