package artifact

import (
	"slices"
	"strings"

	"phaselab/internal/fault"
)

// A builtin is an output with its paper.
type builtin struct {
	Output
	paper *Paper
}

// everything lists the targets that name all the outputs. The report is about all of them.
var everything = []string{"report", "all"}

// orAll supplies the default target.
func orAll(args []string) []string {
	if len(args) == 0 {
		return []string{"all"}
	}
	return args
}

// targets lists every name that selected takes: the groups, then single outputs.
func (a *App) targets() []string {
	var groups []string
	for _, o := range a.outputs {
		if o.Target != "" && !slices.Contains(groups, o.Target) {
			groups = append(groups, o.Target)
		}
	}
	return slices.Concat(groups, everything, a.builtinNames())
}

func (a *App) builtinNames() (names []string) {
	for _, o := range a.outputs {
		names = append(names, o.Name)
	}
	return names
}

func (a *App) targetHelp() string {
	return wrap("Targets (default all): "+strings.Join(a.targets(), ", "), 0, helpWidth)
}

// selected returns the outputs that the targets name, each once.
func (a *App) selected(targets []string) ([]builtin, error) {
	for _, target := range targets {
		if !slices.Contains(a.targets(), target) {
			return nil, fault.Input("there is no target %q; the targets are %s", target, strings.Join(a.targets(), ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(a.outputs), func(o builtin) bool {
		return !slices.ContainsFunc(targets, func(t string) bool { return t == o.Name || t == o.Target || slices.Contains(everything, t) })
	}), nil
}

// position returns an output's place among the built-in ones. Users' own come last.
func (a *App) position(name string) int {
	if i := slices.IndexFunc(a.outputs, func(o builtin) bool { return o.Name == name }); i >= 0 {
		return i
	}
	return len(a.outputs)
}

func (a *App) builtin(name string) (builtin, bool) {
	if i := a.position(name); i < len(a.outputs) {
		return a.outputs[i], true
	}
	return builtin{}, false
}
