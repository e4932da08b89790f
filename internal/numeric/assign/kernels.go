package assign

import "phaselab/internal/numeric/isa"

// lanes is the number of columns in a block. Column j is in lane j % lanes.
const lanes = 32

// kernels are the row scans of one instruction set. The fields take whole blocks
// only; the methods take any row.
type kernels struct {
	lower    func(minima *[lanes]float64, row, price []float64)
	mark     func(marks []uint32, row, price []float64, limit float64)
	subtract func(row, colTerm []float64, rowTerm float64)
	rank     func(ranks *[lanes]int64, values *[lanes]float64)
}

// kernelsFor holds the Go loops, to which each architecture's dispatch file adds its own.
var kernelsFor = map[isa.Set]kernels{isa.Portable: {lowerPortable, markPortable, subtractPortable, rankPortable}}

var infiniteLanes = [lanes]float64(filled(lanes, inf))

func wholeBlocks(row []float64) int { return len(row) / lanes * lanes }

// laneMinima finds the least of row - price in each lane, ignoring NaN.
// A ragged end is read as one last block that overlaps the one before.
func (k *kernels) laneMinima(minima *[lanes]float64, row, price []float64) {
	*minima = infiniteLanes
	last := len(row) - lanes
	if last < 0 {
		lowerPortable(minima, row, price)
		return
	}
	n := wholeBlocks(row)
	k.lower(minima, row[:n], price)
	if n < len(row) {
		k.lower(minima, row[last:], price[last:])
	}
}

// markBelow sets one bit for each column where row - price is below limit or NaN.
// There are len(row)/lanes + 1 marks.
func (k *kernels) markBelow(marks []uint32, row, price []float64, limit float64) {
	last := len(row) - lanes
	if last < 0 {
		markPortable(marks, row, price, limit)
		return
	}
	n := wholeBlocks(row)
	k.mark(marks, row[:n], price, limit)
	k.mark(marks[n/lanes:], row[last:], price[last:], limit)
	marks[n/lanes] >>= n - last
}

// subtractFromTerms replaces row[j] by rowTerm + colTerm[j] - row[j].
func (k *kernels) subtractFromTerms(row, colTerm []float64, rowTerm float64) {
	n := wholeBlocks(row)
	k.subtract(row[:n], colTerm[:n], rowTerm)
	subtractPortable(row[n:], colTerm[n:], rowTerm)
}

func lowerPortable(minima *[lanes]float64, row, price []float64) {
	for j, cost := range row {
		if net := cost - price[j]; net < minima[j%lanes] {
			minima[j%lanes] = net
		}
	}
}

func markPortable(marks []uint32, row, price []float64, limit float64) {
	clear(marks)
	for j, cost := range row {
		if !(cost-price[j] >= limit) {
			marks[j/lanes] |= 1 << (j % lanes)
		}
	}
}

func subtractPortable(row, colTerm []float64, rowTerm float64) {
	for j, dot := range row {
		row[j] = rowTerm + colTerm[j] - dot
	}
}

// rankPortable counts, for each value, the values below it.
func rankPortable(ranks *[lanes]int64, values *[lanes]float64) {
	for lane, value := range values {
		var rank int64
		for _, other := range values {
			if other < value {
				rank++
			}
		}
		ranks[lane] = rank
	}
}
