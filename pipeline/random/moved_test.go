package random

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func checkMoves(t rapid.TB, perm []int, h int) {
	t.Helper()
	moved := 0
	for i, row := range slices.Sorted(slices.Values(perm)) {
		if row != i {
			t.Fatalf("%v is not a permutation", perm)
		}
		if perm[i] != i {
			moved++
		}
	}
	if moved != h {
		t.Fatalf("%v moves %d rows, want %d", perm, moved, h)
	}
}

func TestMovedMovesExactlyH(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		perm := make([]int, rapid.IntRange(0, 200).Draw(t, "n"))
		h := rapid.IntRange(0, len(perm)).Filter(func(h int) bool { return h != 1 }).Draw(t, "h")
		Moved(NewKey(rapid.Uint64().Draw(t, "seed")), perm, h)
		checkMoves(t, perm, h)
	})
}

func TestMovedIsUniform(t *testing.T) {
	const each = 300
	// Choose h of 6 rows, then one of the derangements of h.
	for h, kinds := range map[int]int{2: 15 * 1, 3: 20 * 2, 4: 15 * 9, 5: 6 * 44, 6: 265} {
		counts := map[[6]int]float64{}
		for i := range each * kinds {
			var perm [6]int
			Moved(NewKey(1).At(h).At(i), perm[:], h)
			counts[perm]++
		}
		if len(counts) != kinds {
			t.Fatalf("h = %d: %d different permutations, want %d", h, len(counts), kinds)
		}
		var chiSquare float64
		for perm, count := range counts {
			checkMoves(t, perm[:], h)
			chiSquare += (count - each) * (count - each) / each
		}
		checkScore(t, fmt.Sprint("χ² at h = ", h), chiSquare, float64(kinds-1), 2*float64(kinds-1))
	}
}

// This pins Key.Rand too, and with it the algorithms of math/rand/v2.
func TestPinnedPermutation(t *testing.T) {
	perm := make([]int, 12)
	Moved(NewKey(2), perm, 9)
	if want := []int{6, 2, 1, 10, 9, 4, 5, 7, 8, 0, 3, 11}; !slices.Equal(perm, want) {
		t.Errorf("got %v, want %v", perm, want)
	}
}

func TestMovedRefusesImpossibleCounts(t *testing.T) {
	for _, h := range []int{-1, 1, 6} {
		t.Run(fmt.Sprint(h), func(t *testing.T) {
			defer func() {
				if message := fmt.Sprint(recover()); !strings.HasPrefix(message, "random: ") {
					t.Errorf("recovered %s, want a refusal", message)
				}
			}()
			Moved(NewKey(1), make([]int, 5), h)
		})
	}
}
