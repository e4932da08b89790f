package stages

import (
	"embed"
	"slices"
	"strings"

	"phaselab/internal/fault"
)

//go:embed experiments
var experimentFiles embed.FS

// A Builtin is one output of the artifact.
type Builtin struct {
	Name   string
	Target string // the target that makes it, such as "tables"
	Add    func(*Builder) (Pending, error)
}

// Builtins lists the artifact's outputs in the order in which they are shown.
var Builtins = []Builtin{
	fromFile("tables", "table1", tableOnly),
	fromFile("tables", "table2", tableOnly),
	fromFile("tables", "table3", tableOnly),
	fromCurves("figures", "figure2", collapseClaims),
	fromCurves("figures", "figure3", growthClaims),
	fromCurves("figures", "figure4", limitClaims),
	{Name: "check-message-passing", Target: "checks", Add: (*Builder).checkMessagePassing},
	{Name: "check-recursion", Target: "checks", Add: (*Builder).checkRecursion},
	{Name: "check-drift", Target: "checks", Add: (*Builder).checkDrift},
	{Name: "check-predictors", Target: "checks", Add: (*Builder).checkPredictors},
	{Name: "check-error-curves", Target: "checks", Add: (*Builder).checkErrorCurves},
	{Name: "check-moments", Target: "checks", Add: (*Builder).checkMoments},
	{Name: "check-theorem3", Target: "checks", Add: (*Builder).checkTheorem3},
	{Name: "check-sharpening", Target: "checks", Add: (*Builder).checkSharpening},
	{Name: "check-remark4", Target: "checks", Add: (*Builder).checkRemark4},
	{Name: "check-noisy", Target: "checks", Add: (*Builder).checkNoisy},
	{Name: "check-alternating", Target: "checks", Add: (*Builder).checkAlternating},
	{Name: "descent-figure1", Target: "descent", Add: (*Builder).descentFigure1},
	{Name: "descent-figure2", Target: "descent", Add: (*Builder).descentFigure2},
	{Name: "descent-figure3", Target: "descent", Add: (*Builder).descentFigure3},
	{Name: "descent-figure4", Target: "descent", Add: (*Builder).descentFigure4},
	{Name: "descent-slopes", Target: "descent", Add: (*Builder).descentSlopes},
	{Name: "descent-saving", Target: "descent", Add: (*Builder).descentSaving},
	{Name: "descent-surrogate", Target: "descent", Add: (*Builder).descentSurrogate},
	{Name: "descent-determinants", Target: "descent", Add: (*Builder).descentDeterminants},
	{Name: "descent-universality", Target: "descent", Add: (*Builder).descentUniversality},
}

func builtinExperiment(name string) (Experiment, error) {
	text, err := experimentFiles.ReadFile(builtinPath(name))
	if err != nil {
		return Experiment{}, err
	}
	return parseExperiment(source{name + ".toml", text})
}

// fromFile is an experiment whose output passes through finish, to gain claims or overlays, or lose its table or figure.
func fromFile(target, name string, finish func(b *Builder, g grid, o *Output)) Builtin {
	return adjusted(target, name, func(b *Builder, e *Experiment) {
		e.finish = func(g grid, o *Output) { finish(b, g, o) }
	})
}

func tableOnly(_ *Builder, _ grid, o *Output) { o.Figure = nil }

func fromCurves(target, name string, claims func([]plotted) []Claim) Builtin {
	return adjusted(target, name, func(_ *Builder, e *Experiment) { e.claims = claims })
}

func adjusted(target, name string, adjust func(*Builder, *Experiment)) Builtin {
	return Builtin{Name: name, Target: target, Add: func(b *Builder) (Pending, error) {
		e, err := builtinExperiment(name)
		if err != nil {
			return Pending{}, err
		}
		adjust(b, &e)
		return b.Experiment(e)
	}}
}

// Targets lists every name that Select takes: the groups, then single outputs.
func Targets() []string {
	var groups, names []string
	for _, builtin := range Builtins {
		groups, names = append(groups, builtin.Target), append(names, builtin.Name)
	}
	return slices.Concat(slices.Compact(groups), []string{"report", "all"}, names)
}

// Select returns the outputs that the targets name, each once. The report is about all of them.
func Select(targets []string) ([]Builtin, error) {
	for _, target := range targets {
		if !slices.Contains(Targets(), target) {
			return nil, fault.Input("there is no target %q; the targets are %s", target, strings.Join(Targets(), ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(Builtins), func(b Builtin) bool {
		return !slices.ContainsFunc(targets, func(t string) bool { return t == "all" || t == "report" || t == b.Target || t == b.Name })
	}), nil
}

// Position returns an output's place among the Builtins. Users' own come last.
func Position(name string) int {
	if i := slices.IndexFunc(Builtins, func(b Builtin) bool { return b.Name == name }); i >= 0 {
		return i
	}
	return len(Builtins)
}
