package recovery

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"phaselab/commands/recovery/regression"
	"phaselab/internal/linkage"
	"phaselab/internal/numeric/matrix"
	"phaselab/tables"
)

// fits are our coefficients, and plain least squares on the files as given.
type fits struct {
	ours, given regression.Fit
	method      string // of ours, in words
}

func (j *Join) fit(p linkage.Problem) fits {
	joined, pairs, misplaced := make([]int, p.Y.Rows), 0, 0
	for i, row := range j.y.kept {
		if joined[i] = j.result.Rows[i].Partner; j.pairs[row].repeat {
			joined[i] = -1
		}
		pairs, misplaced = pairs+count(p.Start[i] >= 0), misplaced+count(j.pairs[row].isMisplaced())
	}
	f := fits{given: j.sample(p.X, p.Start).Fit()}
	switch {
	case j.method == linkage.Oracle:
		f.ours, f.method = known(p), "as you gave them"
	case float64(misplaced) < linkage.Shown*p.MovedShare*float64(pairs):
		s := j.sample(regression.ExpectedPartners(p.X, p.XBlock, p.MovedShare), p.Start)
		s.Uneven = true // a mismatched row is further off, the further it lies from the mean
		f.ours, f.method = s.Fit(), fmt.Sprintf("corrected for %.3g%% of mismatched rows", 100*p.MovedShare)
	case slices.Equal(joined, p.Start):
		f.ours, f.method = f.given, "plain least squares on the files as given"
	default:
		f.ours, f.method = j.sample(p.X, joined).Fit(), "least squares on the corrected join"
	}
	return f
}

// sample puts the rows of Y beside their partners in x. Rows of X with empty cells are
// left out, unless that leaves too few; then the filled cells of x must do.
func (j *Join) sample(x matrix.Dense, partner []int) regression.Sample {
	var rows, complete []int
	for i, k := range partner {
		if k >= 0 {
			rows = append(rows, i)
		}
		if k >= 0 && j.x.gaps[j.x.kept[k]] == "" {
			complete = append(complete, i)
		}
	}
	if len(complete) >= x.Cols+linkage.MinRows {
		rows = complete
	}
	s := regression.Sample{X: matrix.New(len(rows), x.Cols), Y: matrix.New(len(rows), j.y.values.Cols)}
	for r, i := range rows {
		for k, t := range j.x.terms {
			if !t.isReference {
				s.X.Set(r, k, x.At(partner[i], k))
			}
		}
		for k := range s.Y.Cols {
			s.Y.Set(r, k, j.y.values.At(i, k))
		}
	}
	return s
}

// known restates the oracle's coefficients as a fit, which has no errors.
func known(p linkage.Problem) regression.Fit {
	f := regression.Fit{Coefficients: matrix.New(p.X.Cols+1, p.Y.Cols), StandardErrors: matrix.New(p.X.Cols+1, p.Y.Cols)}
	for k := range p.Y.Cols {
		copy(f.Coefficients.Col(k)[1:], p.Coefficients.Col(k))
	}
	for k, intercept := range p.Intercept {
		f.Coefficients.Set(0, k, intercept)
	}
	return f
}

func termNames(terms []term) []string {
	list := make([]string, len(terms))
	for k, t := range terms {
		list[k] = t.name
	}
	return list
}

// exactText has every digit, so that readCoefficients gets the same number back.
func exactText(v float64) string { return strconv.FormatFloat(v+0, 'g', -1, 64) }

// errorText is empty for a coefficient that was not estimated, or whose error could not be.
func errorText(v float64) string {
	if v == 0 || math.IsNaN(v) {
		return ""
	}
	return strconv.FormatFloat(v, 'g', 6, 64)
}

func (j *Join) predictors() []string { return append([]string{interceptName}, termNames(j.x.terms)...) }

// coefficientsCSV has a line for the intercept and for each term of X, and a column for each of Y.
func (j *Join) coefficientsCSV() []byte {
	lines := [][]string{append([]string{termHeader}, termNames(j.y.terms)...)}
	for i, name := range j.predictors() {
		line := []string{name}
		for k := range j.y.terms {
			line = append(line, exactText(j.fits.ours.Coefficients.At(i, k)))
		}
		lines = append(lines, line)
	}
	return tables.EncodeCSV(lines)
}

// estimatesCSV has a line for each coefficient, with its standard error and plain least squares beside it.
func (j *Join) estimatesCSV() []byte {
	out := tables.EncodeCSV([][]string{{"response", termHeader, "estimate", "standard_error", "as_given", "as_given_standard_error"}})
	predictors, ours, given := j.predictors(), j.fits.ours, j.fits.given
	for k, response := range j.y.terms {
		var lines [][]string
		for i, name := range predictors {
			lines = append(lines, []string{response.name, name, exactText(ours.Coefficients.At(i, k)), errorText(ours.StandardErrors.At(i, k)),
				exactText(given.Coefficients.At(i, k)), errorText(given.StandardErrors.At(i, k))})
		}
		out = append(out, tables.EncodeCSV(lines)...)
	}
	return out
}
