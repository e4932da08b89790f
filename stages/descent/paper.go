// Package descent is the second paper, on double descent: its keys, measures, outputs and checks.
// The packages below it hold the science, and know nothing of the graph or of tables and figures.
package descent

import (
	"reflect"

	"phaselab/pipeline/artifact"
	"phaselab/pipeline/experiment"
)

const target = "descent"

// Paper is what the kit runs.
var Paper = artifact.Paper{
	Title:     "Exact expressions for double descent and implicit regularization via surrogate random design",
	Short:     "Double descent",
	Package:   reflect.TypeFor[point]().PkgPath(),
	About:     about,
	Equations: equations,
	Measures:  measures,
	Keys:      experiment.Keys{N, design, trials, D, ratio, Covariance, Kappa, Noise},
	Outputs: []artifact.Output{
		{Name: "descent-figure1", Target: target, Add: figure1, File: figure1File, Published: figure1Published, Printed: figure1Checks},
		{Name: "descent-figure2", Target: target, Add: figure2, File: figure2File},
		{Name: "descent-figure3", Target: target, Add: figure3},
		{Name: "descent-figure4", Target: target, Add: figure4, File: figure4File, Published: figure4Published, Printed: figure4Checks, ReadPoints: readFigure4Run, OwnProtocol: true},
		{Name: "descent-slopes", Target: target, Add: slopes, OwnProtocol: true},
		{Name: "descent-protocol", Target: target, Add: protocol},
		{Name: "descent-saving", Target: target, Add: saving},
		{Name: "descent-surrogate", Target: target, Add: surrogateFormulas},
		{Name: "descent-determinants", Target: target, Add: determinants},
		{Name: "descent-universality", Target: target, Add: universality},
	},
}

const (
	figure1File      = "stages/descent/experiments/descent-figure1.toml"
	figure2File      = "stages/descent/experiments/descent-figure2.toml"
	figure4File      = "stages/descent/experiments/descent-figure4.toml"
	figure1Published = "results/published/descent-figure1.csv"
	figure4Published = "results/published/descent-figure4.csv"
)
