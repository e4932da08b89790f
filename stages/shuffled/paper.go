// Package shuffled is the first paper: its outputs, and the rules for the numbers that it prints.
//
// Package measures declares what an experiment file can ask for, and package checks tests the paper's claims.
// The other packages below are its science, and import no graph and no renderer.
package shuffled

import (
	"reflect"

	"phaselab/pipeline/artifact"
	"phaselab/pipeline/experiment"
	"phaselab/stages/shuffled/checks"
	"phaselab/stages/shuffled/measures"
)

const publishedTables = "results/published/shuffled-tables.csv"

// Paper is all that the kit needs to know about it.
var Paper = artifact.Paper{
	Title:     "The Phase Transition Phenomenon of Shuffled Regression",
	Short:     "Shuffled regression",
	Package:   reflect.TypeFor[printedRow]().PkgPath(),
	About:     about,
	Equations: equations,
	Measures:  measures.All,
	Keys:      measures.Keys,
	Outputs: []artifact.Output{
		table("table1"), table("table2", checks.Table2), table("table3"),
		figure("figure2", checks.Figure2), figure("figure3", checks.Figure3), figure("figure4", checks.Figure4),
		{Name: "phase-diagram", Target: "figures", Add: checks.PhaseDiagram},
		check("message-passing", checks.MessagePassing),
		check("recursion", checks.Recursion),
		check("drift", checks.Drift),
		check("predictors", checks.Predictors),
		check("error-curves", checks.ErrorCurves),
		check("oracle-limit", checks.OracleLimit),
		check("moments", checks.Moments),
		check("theorem3", checks.Theorem3),
		check("sharpening", checks.Sharpening),
		check("remark4", checks.Remark4),
		check("moved-limit", checks.MovedLimit),
		check("noisy", checks.Noisy),
		check("rivals", checks.Rivals),
		check("rival-curves", checks.RivalCurves),
		check("rivals-elsewhere", checks.RivalsElsewhere),
		check("rival-limit", checks.RivalLimit),
		check("cycles-of-pi", checks.CyclesOfPi),
		check("alternating", checks.Alternating),
	},
}

func table(name string, claims ...func(*experiment.Grid, *experiment.Result)) artifact.Output {
	o := artifact.FromFile(checks.File(name), append(claims, func(_ *experiment.Grid, r *experiment.Result) { r.Figure = nil })...)
	o.Target, o.Published, o.Printed = "tables", publishedTables, printedChecks
	return o
}

func figure(name string, claims func(*experiment.Grid, *experiment.Result)) artifact.Output {
	return artifact.FromFile(checks.File(name), claims, func(g *experiment.Grid, r *experiment.Result) { r.Table, r.Notes = nil, g.Notes }).In("figures")
}

func check(name string, add func(*experiment.Builder) func() experiment.Result) artifact.Output {
	return artifact.Output{Name: "check-" + name, Target: "checks", Add: add}
}
