package descent

import (
	"fmt"

	"phaselab/figures"
	"phaselab/pipeline/experiment"
	"phaselab/stages/descent/covariance"
)

func figure3(*experiment.Builder) func() experiment.Result {
	const d = 100
	return func() experiment.Result {
		panel := figures.Panel{Name: "spectra", X: figures.Axis{Label: "i"}, Y: figures.Axis{Label: "eigenvalue τᵢ", Log: true}}
		for style, decay := range covariance.Decays {
			series, tau := figures.Series{Name: string(decay), Style: style}, covariance.Spectrum{Name: decay, D: d}.Eigenvalues()
			for i, t := range tau {
				series.Points = append(series.Points, figures.Exact(float64(i+1), t))
			}
			panel.Series = append(panel.Series, series)
		}
		return experiment.Result{
			Title:   "The four spectra of the discrepancy experiment",
			Caption: fmt.Sprintf("Here d = %d. With u = (i−1)/(d−1), diag_exp falls geometrically, diag_linear is 1 − 0.9999u, diag_poly is (1 − 0.99u)², and diag_poly_2 is a power of i.", d),
			Figure:  &figures.Figure{Panels: []figures.Panel{panel}, Columns: 1},
		}
	}
}
