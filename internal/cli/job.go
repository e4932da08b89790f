package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"phaselab/internal/fault"
	"phaselab/internal/provenance"
	"phaselab/internal/verdict"
	"phaselab/pipeline"
	"phaselab/stages"
)

// A job is the outputs that a command was asked for, with their graph.
type job struct {
	request request
	graph   *pipeline.Graph
	outputs []stages.Pending // the built-in ones first
	builtin int
	dir     provenance.Dir
}

func targetHelp() string {
	return wrap("Targets (default all): "+strings.Join(stages.Targets(), ", "), 0, helpWidth)
}

// A request is a command's arguments with the files that they name, so that later edits do not reach it.
type request struct {
	Targets []string
	Files   []experimentFile
}

type experimentFile struct {
	Path string
	Text []byte
}

func readExperimentFile(path string) (experimentFile, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return experimentFile{}, fault.Input("%w", err)
	}
	return experimentFile{path, text}, nil
}

// plan checks every setting and builds the graph, without any work.
func (a *app) plan(args []string) (job, error) {
	var r request
	for _, arg := range args {
		if !strings.ContainsAny(arg, `./\`) {
			r.Targets = append(r.Targets, arg)
			continue
		}
		file, err := readExperimentFile(arg)
		if err != nil {
			return job{}, err
		}
		r.Files = append(r.Files, file)
	}
	if len(args) == 0 {
		r.Targets = []string{"all"}
	}
	return a.build(r, addChecked)
}

// build makes the graph of a request, putting each experiment in with add.
func (a *app) build(r request, add func(*stages.Builder, stages.Experiment) (stages.Pending, error)) (job, error) {
	builtins, err := stages.Select(r.Targets)
	if err != nil {
		return job{}, err
	}
	builder := a.newBuilder()
	j := job{request: r, graph: builder.Graph, builtin: len(builtins), dir: a.outDir("")}
	for _, builtin := range builtins {
		pending, err := builtin.Add(builder)
		if err != nil {
			return job{}, err
		}
		j.outputs = append(j.outputs, pending)
	}
	for i, file := range r.Files {
		e, err := stages.ParseExperiment(file.Path, file.Text)
		if err != nil {
			return job{}, err
		}
		pending, err := add(builder, e)
		if err != nil {
			return job{}, err
		}
		if slices.ContainsFunc(j.outputs, func(p stages.Pending) bool { return strings.EqualFold(p.Name, pending.Name) }) {
			return job{}, fault.Input("%s: another output of this run is also named %s", file.Path, pending.Name)
		}
		if j.outputs = append(j.outputs, pending); i == 0 {
			j.dir = a.outDir(pending.Name)
		}
	}
	return j, nil
}

// addChecked adds a user's experiment, and checks its expected numbers against its shape.
func addChecked(builder *stages.Builder, e stages.Experiment) (stages.Pending, error) {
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
func (a *app) outDir(experiment string) provenance.Dir {
	name := experiment
	if a.profile.Name != stages.DefaultProfile || a.seed != stages.DefaultSeed {
		name = strings.TrimPrefix(fmt.Sprintf("%s-%s-seed%d", name, a.profile.Name, a.seed), "-")
	}
	switch {
	case a.out != "":
		return provenance.In(a.out)
	case name == "":
		return provenance.In(resultsFolder)
	}
	return provenance.In(filepath.Join(resultsFolder, "runs", name))
}
