package artifact

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"phaselab/internal/fault"
	"phaselab/internal/memory"
	"phaselab/internal/numeric/isa"
	"phaselab/internal/outdir"
	"phaselab/pipeline"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/fingerprint"
)

const (
	resultsFolder = "results"
	maxJobs       = 4096
)

// An App is a Program at work. It holds the common flags, and what every command derives from them.
type App struct {
	Seed uint64
	Jobs int
	Out  string
	JSON bool

	profile  experiment.Profile
	cache    string
	executor executorFlags

	program Program
	outputs []builtin // of every paper, in the order in which they are shown
	stdout  *checkedWriter
	stderr  io.Writer
	bar     io.Writer // prints above the progress bar, while there is one

	started bool // whether the command line was accepted
	catalog experiment.Catalog
	code    *fingerprint.Tree
	runner  *pipeline.Runner
	edition func() string // see readEdition
	jobsOut sync.Mutex    // held while a cluster has jobs of ours
}

func newApp(p Program, stdout, stderr io.Writer) *App {
	a := &App{program: p, stdout: &checkedWriter{w: stdout}, stderr: stderr}
	for i, paper := range p.Papers {
		for _, output := range paper.Outputs {
			a.outputs = append(a.outputs, builtin{output, &p.Papers[i]})
		}
	}
	return a
}

func (a *App) addFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar((*string)(&a.profile), "profile", string(experiment.Default), "how many trials: quick, default or paper")
	flags.Uint64Var(&a.Seed, "seed", experiment.DefaultSeed, "seed of every draw")
	flags.IntVar(&a.Jobs, "jobs", runtime.GOMAXPROCS(0), "stages to compute at once")
	flags.StringVar(&a.Out, "out", "", "results folder (default results, or one under results/runs for other settings)")
	flags.StringVar(&a.cache, "cache", filepath.Join(resultsFolder, "cache"), "cache folder")
	flags.BoolVar(&a.JSON, "json", false, "print the result as JSON")
}

func (a *App) start() (err error) {
	if err := a.checkFlags(); err != nil {
		return err
	}
	a.started = true
	for _, paper := range a.program.Papers {
		if err := a.catalog.Add(paper.Measures, paper.Keys); err != nil {
			return err
		}
	}
	memory.LimitHeap()
	a.edition = sync.OnceValue(a.readEdition)
	a.runner = &pipeline.Runner{
		Cache: pipeline.Cache{Dir: a.cache}, Jobs: a.Jobs,
		Memory: min(experiment.MaxBytes, memory.ForWork()), Capacity: memory.ForWork(),
	}
	a.code, err = fingerprint.New(a.program.Source, kit)
	return err
}

func (a *App) checkFlags() error {
	if a.Jobs < 1 || a.Jobs > maxJobs {
		return fault.Input("--jobs is %d; it must be from 1 to %d", a.Jobs, maxJobs)
	}
	if a.cache == "" {
		return fault.Input("--cache needs a folder")
	}
	if a.Out != "" && strings.Contains("/"+filepath.ToSlash(filepath.Clean(a.Out))+"/", "/"+referenceFolder+"/") {
		return fault.Input("--out is %s, which holds the reference run and is only read: compare with it by `diff`", a.Out)
	}
	for _, folder := range []string{a.Out, a.cache} {
		switch info, err := os.Stat(folder); {
		case err == nil && !info.IsDir():
			return fault.Input("%s is a file, not a folder", folder)
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			return fault.Input("%w", err)
		}
	}
	_, err := isa.Choose(os.Getenv(isa.Variable))
	return cmp.Or(a.profile.Check(), err)
}

// codeSum is the fingerprint of all that computes or renders an output: the papers' code and their experiment files.
func (a *App) codeSum(code *fingerprint.Tree) (string, error) {
	var packages []string
	for _, paper := range a.program.Papers {
		packages = append(packages, cmp.Or(paper.Package, "main"))
	}
	sum, err := code.Sum(packages...)
	all := []byte(sum)
	for _, o := range a.outputs {
		if o.File != "" && err == nil {
			var text []byte
			text, err = fs.ReadFile(a.program.Source, o.File)
			all = append(all, text...)
		}
	}
	return outdir.Hash(all)[:len(sum)], err
}
