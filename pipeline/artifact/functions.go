package artifact

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"phaselab/internal/fault"
	"phaselab/internal/outdir"
	"phaselab/pipeline"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/function"
	"phaselab/pipeline/reads"
	"phaselab/tables"
)

// A userFunction is one entry of a file's [functions].
type userFunction struct {
	Name   string // in its script
	Script function.Script
	// Identity covers its source files, their folder, whose data it may read, and the run's seed.
	Identity string
	Witness  witness
}

// A witness is one trial of a function, with a hash of its answer. It stands for all that the source files do not show,
// such as the libraries, and is part of every trial's key: so once the answer changes, no earlier trial is found.
type witness struct {
	Label   pipeline.Label
	Setting experiment.Setting
	Answer  string
}

func (u userFunction) function() function.Function {
	setting := u.Witness.Setting.Without(experiment.Trials, experiment.Precision)
	source := outdir.Hash(fmt.Append(nil, u.Identity, setting.Texts(), u.Witness.Answer))
	return function.Function{File: u.Script.Files[0], Name: u.Name, Source: source}
}

func (a *App) witnessNote(u userFunction) pipeline.Note[witness] {
	return pipeline.Note[witness]{Cache: a.runner.Cache, Name: "witness " + u.Identity}
}

// readFunctions reads the source files of each file's functions, and what the cache knows of them. It runs nothing.
func (a *App) readFunctions(files []experimentFile) error {
	for i, file := range files {
		e, err := a.catalog.Parse(file.Path, file.Text)
		if err != nil {
			return err
		}
		files[i].Functions = map[string]userFunction{}
		for _, name := range slices.Sorted(maps.Keys(e.Functions)) {
			if files[i].Functions[name], err = a.readFunction(filepath.Dir(file.Path), e.Functions[name]); err != nil {
				return e.Blame(fmt.Errorf("functions.%s: %w", name, err))
			}
		}
	}
	return nil
}

func (a *App) readFunction(folder, reference string) (u userFunction, err error) {
	path, name, _ := function.Split(reference) // It passed when the file was parsed.
	if !filepath.IsAbs(path) {
		path = filepath.Join(folder, path)
	}
	if u.Script, err = function.Read(path); err != nil {
		return u, err
	}
	// The folder is taken from the cache, so that moving a project as a whole reruns nothing.
	u.Name, u.Identity = name, fmt.Sprintf("%s:%s %s seed %d", outdir.Dir(a.cache).Reach(path), name, u.Script.Sum, a.Seed)
	u.Witness, _ = a.witnessNote(u).Read(false)
	return u, nil
}

// giveFunctions lets a builder use the file's functions, and returns a hash of their source files, or "" if there are none.
func (j *job) giveFunctions(b *experiment.Builder, file experimentFile) string {
	if len(file.Functions) == 0 {
		return ""
	}
	var sums []byte
	b.Functions, b.Probes = map[string]function.Function{}, j.probes
	for _, name := range slices.Sorted(maps.Keys(file.Functions)) {
		u := file.Functions[name]
		b.Functions[name], j.pool.Scripts[u.function()] = u.function(), u.Script
		sums = append(sums, u.Script.Sum...)
	}
	return outdir.Hash(sums)
}

// allowFunctions returns a context in which the job's functions can run, until stop is called.
func (a *App) allowFunctions(ctx context.Context, j *job) (_ context.Context, stop func()) {
	j.pool.Printed = func(line string) { a.notef("%s", tables.Printable(line)) }
	return j.pool.In(ctx), func() { j.pool.Close(ctx) }
}

// probeFunctions asks each function in use for its witness again, and returns the job with the witnesses that now hold.
func (a *App) probeFunctions(ctx context.Context, j *job) (*job, error) {
	if len(j.probes) > 0 { // A function that lists its folder would otherwise see the cache appear there as a change.
		_ = os.MkdirAll(a.cache, 0o777) // Saving to it reports any failure.
	}
	renewed := map[function.Function]witness{}
	changed := false
	for _, file := range j.Files {
		for _, name := range slices.Sorted(maps.Keys(file.Functions)) {
			u := file.Functions[name]
			f := u.function()
			probe, used := j.probes[f]
			if _, asked := renewed[f]; used && !asked {
				var err error
				if renewed[f], err = a.renewWitness(ctx, u, probe); err != nil {
					return nil, err
				}
			}
			if used {
				u.Witness = renewed[f]
				file.Functions[name], changed = u, changed || u.function() != f
			}
		}
	}
	if !changed {
		return j, nil
	}
	rebuilt, err := a.buildChecked(j.request)
	if err == nil { // The interpreters that have started go on.
		j.pool.Scripts, rebuilt.pool = rebuilt.pool.Scripts, j.pool
	}
	return rebuilt, err
}

// renewWitness returns the function's witness, if its answer holds, and otherwise a new one that it has given twice.
func (a *App) renewWitness(ctx context.Context, u userFunction, probe experiment.Probe) (witness, error) {
	ask := func(w witness) (witness, error) {
		answer, err := probe.Ask(ctx, w.Setting)
		if err != nil {
			return w, fmt.Errorf("%s: %w", w.Label, err)
		}
		w.Answer = outdir.Hash(fmt.Append(nil, answer))
		return w, nil
	}
	note := a.witnessNote(u)
	known, found := note.Read(true)
	own := witness{Label: probe.Label, Setting: probe.Setting}
	first, err := witness{}, error(nil)
	if found {
		if first, err = ask(known); err == nil && first.Answer == known.Answer {
			return known, nil
		}
	}
	if !found || err != nil { // An old witness that now fails may be of a setting that nobody asks for any more.
		if first, err = ask(own); err != nil {
			return first, err
		}
	}
	second, err := ask(first)
	if err == nil && second.Answer != first.Answer {
		err = fault.Input("%s: %s is not repeatable: asked twice for trial 1, it gave two answers. "+
			"It must draw from its seed or from the global generator, keep nothing between calls, and return no timing", first.Label, u.function())
	}
	if err == nil && found {
		a.Logf("%s no longer gives its cached answer, perhaps after an upgrade or a change of data, so its trials run again", u.function())
	}
	if err == nil {
		err = note.Write(first.Label, first)
	}
	return first, err
}

// warnOfReads says where the files that an output's functions read leave a doubt about it.
func (a *App) warnOfReads(p *pending) {
	for _, f := range p.Reads {
		if f.Use == reads.Unseen {
			a.Logf("%s: %s, so some of its reads cannot be seen. Files that it names are watched; for any other, open it once in the function",
				p.Name, tables.Printable(f.Path))
		}
	}
	if changed := p.dir.Home().Check(p.Reads); changed != nil {
		a.Logf("%s: %s while a function was using it, so the trials may mix its versions, and the next run repeats them", p.Name, tables.Printable(changed.Error()))
	}
}
