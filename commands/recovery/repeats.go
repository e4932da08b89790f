package recovery

import (
	"math"
	"slices"

	"phaselab/internal/linkage"
)

// mostDecoyPairs bounds the time spent on decoys for second samples.
const mostDecoyPairs = 2_000_000

// markRepeats finds the rows that single out a partner which another row is shown to hold. That partner must stand
// out more than any does among the decoys: rows that are shown to be right, with their own partners taken away.
func (j *Join) markRepeats() {
	var right, candidates []int
	rows, held := j.result.Rows, map[int]bool{}
	for i, row := range rows {
		if row.Confidence >= linkage.Shown && row.Best == row.Partner {
			right, held[row.Partner] = append(right, i), true
		}
	}
	for i, row := range rows {
		if row.Best != row.Partner && held[row.Best] && j.result.Misfit(i, row.Best) < linkage.OutlierMisfit {
			candidates = append(candidates, i)
		}
	}
	most := mostDecoyPairs / len(j.x.kept)
	standOut := float64(len(right)) >= linkage.Shown*float64(min(len(j.x.kept), len(rows)))
	if !j.trusted() || !standOut || len(candidates) == 0 || len(candidates) > most {
		return
	}
	luck := 0.0
	for _, i := range right[:min(len(right), most)] {
		luck = max(luck, j.lead(i, rows[i].Partner))
	}
	for _, i := range candidates {
		if p := &j.pairs[j.y.kept[i]]; j.lead(i, -1) > luck {
			p.repeat, p.Suspect, p.outlier, p.Confidence = true, p.given >= 0, false, 0
			if p.Partner >= 0 {
				p.status = unsure
			}
		}
	}
}

// lead is how far the best partner of a row of Y is ahead of the second, in units of the second's lead over
// the median. Those units make noisy samples comparable with clean ones.
func (j *Join) lead(yRow, without int) float64 {
	var misfits []float64
	for xRow := range j.x.kept {
		if xRow != without {
			misfits = append(misfits, j.result.Misfit(yRow, xRow))
		}
	}
	slices.Sort(misfits)
	return math.Log(misfits[1]/misfits[0]) / math.Log(misfits[len(misfits)/2]/misfits[1])
}
