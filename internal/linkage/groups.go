package linkage

import (
	"encoding/binary"
	"math"

	"phaselab/internal/numeric/matrix"
)

// A block is rows of X and Y that may match one another.
type block struct{ x, y []int }

// split returns the blocks that have rows on both sides.
func (p Problem) split() []block {
	if p.XBlock == nil {
		return []block{{indices(p.X.Rows), indices(p.Y.Rows)}}
	}
	xs, place := map[int][]int{}, map[int]int{}
	for j, id := range p.XBlock {
		xs[id] = append(xs[id], j)
	}
	var blocks []block
	for i, id := range p.YBlock {
		if xs[id] == nil {
			continue
		}
		if _, seen := place[id]; !seen {
			place[id], blocks = len(blocks), append(blocks, block{x: xs[id]})
		}
		blocks[place[id]].y = append(blocks[place[id]].y, i)
	}
	return blocks
}

func (p Problem) allowed(i, j int) bool { return p.XBlock == nil || p.XBlock[j] == p.YBlock[i] }

// duplicates counts, for each row, the identical rows of its block, itself included.
type duplicates struct{ x, y []int }

func (d duplicates) copies(i, j int) float64 { return float64(max(d.y[i], d.x[j])) }

// coarse reports that a has so few distinct values that its rows often tie by
// chance, as with a rounded column or a few ratings.
func coarse(a matrix.Dense) bool {
	n := float64(a.Rows)
	twins := n - 1 // that a row would have if the columns were independent
	for k := range a.Cols {
		ties := 0
		for _, copies := range countCopies(column(a.Col(k)), nil) {
			ties += copies - 1
		}
		if twins *= float64(ties) / (n * (n - 1)); !(twins > 0.05) {
			return false
		}
	}
	return true
}

func countCopies(a matrix.Dense, blockOf []int) []int {
	kinds, kind := map[string]int{}, make([]int, a.Rows)
	counts := make([]int, a.Rows)
	var key []byte
	for i := range a.Rows {
		key = key[:0]
		if blockOf != nil {
			key = binary.AppendVarint(key, int64(blockOf[i]))
		}
		for k := range a.Cols {
			key = binary.LittleEndian.AppendUint64(key, math.Float64bits(a.At(i, k)+0)) // -0 + 0 is 0
		}
		if _, seen := kinds[string(key)]; !seen {
			kinds[string(key)] = i
		}
		kind[i] = kinds[string(key)]
		counts[kind[i]]++
	}
	for i, first := range kind {
		kind[i] = counts[first]
	}
	return kind
}
