package recovery

import (
	"fmt"
	"strconv"
	"time"

	"phaselab/internal/numeric/isa"
	"phaselab/internal/outdir"
	"phaselab/pipeline/random"
	"phaselab/tables"
)

// The shape of the sample.
const (
	batches, batchRows, movedInBatch = 4, 75, 25

	SampleRows  = batches * batchRows
	SampleMoved = batches * movedInBatch
)

// Sample invents field notes on water samples (X.csv), a laboratory's spectra of them with some vials
// mixed up within each batch (Y.csv), and the true matching (truth.csv).
func Sample(seed uint64) []outdir.File {
	const bands, noise = 12, 0.004
	measures := []struct {
		name         string
		mean, spread float64
		decimals     int
	}{{"temperature", 14, 3, 1}, {"pH", 7.4, 0.4, 2}, {"nitrate", 21, 4, 1}, {"turbidity", 6, 1.2, 2}, {"oxygen", 9, 1.1, 2}, {"colonies", 120, 22, 0}}
	sites := []string{"Mill weir", "Ford, east bank", "Old quarry", "Reed bed"}
	key, generator := random.NewKey(seed).Named("sample"), random.New(isa.Default())
	normals := func(name string, index, n int) []float64 {
		draws := make([]float64, n)
		generator.Normal(key.Named(name).At(index), draws)
		return draws
	}

	x := [][]string{{"sample_id", "collected", "site", "batch"}}
	y := [][]string{{"run", "batch", "instrument"}}
	truth := [][]string{{"y_row", "x_row"}}
	for _, measure := range measures {
		x[0] = append(x[0], measure.name)
	}
	for band := range bands {
		y[0] = append(y[0], fmt.Sprintf("abs%d", 400+25*band))
	}
	partner := make([]int, batchRows)
	for row := range SampleRows {
		batch := row / batchRows
		if row%batchRows == 0 {
			random.Moved(key.Named("moved").At(batch), partner, movedInBatch)
		}
		batchName := string(rune('A' + batch))
		day := time.Date(2024, time.March, 4+row/len(sites), 0, 0, 0, 0, time.UTC)
		notes := []string{strconv.Itoa(10401 + row), day.Format(time.DateOnly), sites[row%len(sites)], batchName}
		for j, z := range normals("water", row, len(measures)) {
			notes = append(notes, strconv.FormatFloat(measures[j].mean+float64(measures[j].spread*z), 'f', measures[j].decimals, 64))
		}
		source := batch*batchRows + partner[row%batchRows]
		water := normals("water", source, len(measures))
		spectrum := []string{rowText(row), batchName, []string{"bench", "portable", "µ-cell"}[row/20%3]}
		for band, e := range normals("noise", row, bands) {
			absorbance := 0.8 + float64(noise*e)
			for j, weight := range normals("band", band, len(measures)) {
				absorbance += float64(0.03 * weight * water[j])
			}
			spectrum = append(spectrum, strconv.FormatFloat(absorbance, 'f', 4, 64))
		}
		x, y, truth = append(x, notes), append(y, spectrum), append(truth, []string{rowText(row), rowText(source)})
	}
	return []outdir.File{{Path: "X.csv", Data: tables.EncodeCSV(x)}, {Path: "Y.csv", Data: tables.EncodeCSV(y)}, {Path: "truth.csv", Data: tables.EncodeCSV(truth)}}
}
