package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"phaselab/internal/fault"
	"phaselab/internal/outdir"
	"phaselab/internal/verdict"
	"phaselab/pipeline"
	"phaselab/stages"
)

// A job is the outputs that a command was asked for, with their graph.
type job struct {
	graph   *pipeline.Graph
	outputs []stages.Pending // the built-in ones first
	builtin int
	dir     outdir.Dir
}

func targetHelp() string {
	return "Targets (default all): " + strings.Join(stages.Targets(), ", ")
}

// plan checks every setting and builds the graph, without any work.
func (a *app) plan(args []string) (job, error) {
	var targets, files []string
	for _, arg := range args {
		if strings.ContainsAny(arg, `./\`) {
			files = append(files, arg)
		} else {
			targets = append(targets, arg)
		}
	}
	if len(args) == 0 {
		targets = []string{"all"}
	}
	builtins, err := stages.Select(targets)
	if err != nil {
		return job{}, err
	}
	builder := a.newBuilder()
	j := job{graph: builder.Graph, builtin: len(builtins), dir: a.outDir("")}
	for _, builtin := range builtins {
		pending, err := builtin.Add(builder)
		if err != nil {
			return job{}, err
		}
		j.outputs = append(j.outputs, pending)
	}
	for i, file := range files {
		pending, err := addFile(builder, file)
		if err != nil {
			return job{}, err
		}
		if slices.ContainsFunc(j.outputs, func(p stages.Pending) bool { return strings.EqualFold(p.Name, pending.Name) }) {
			return job{}, fault.Input("%s: another output of this run is also named %s", file, pending.Name)
		}
		if j.outputs = append(j.outputs, pending); i == 0 {
			j.dir = a.outDir(pending.Name)
		}
	}
	return j, nil
}

// addFile adds a user's experiment, and checks its expected numbers against its shape.
func addFile(builder *stages.Builder, path string) (stages.Pending, error) {
	e, err := stages.ReadExperiment(path)
	if err != nil {
		return stages.Pending{}, err
	}
	pending, err := builder.Experiment(e)
	if err == nil {
		pending.Origin, err = e.Origin()
	}
	if err != nil || e.Expected == "" {
		return pending, err
	}
	outline, err := e.Outline()
	if err != nil {
		return pending, err
	}
	return pending, verdict.CheckExpected(e.Expected, outline)
}

// survey plans, and takes from the cache all that it has, without touching it.
func (a *app) survey(args []string) (job, error) {
	j, err := a.plan(args)
	if err == nil {
		err = a.runner.Peek(j.graph)
	}
	if err != nil {
		return j, err
	}
	j.finish()
	return j, a.runner.Peek(j.graph)
}

// outDir keeps every run but the reference one away from the committed results.
// Experiment is the name of the user's experiment, if the run has one.
func (a *app) outDir(experiment string) outdir.Dir {
	name := experiment
	if a.profile.Name != stages.DefaultProfile || a.seed != stages.DefaultSeed {
		name = strings.TrimPrefix(fmt.Sprintf("%s-%s-seed%d", name, a.profile.Name, a.seed), "-")
	}
	switch {
	case a.out != "":
		return outdir.Dir(a.out)
	case name == "":
		return resultsFolder
	}
	return outdir.Dir(filepath.Join(resultsFolder, "runs", name))
}
