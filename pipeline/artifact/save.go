package artifact

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"phaselab/internal/outdir"
	"phaselab/pipeline"
	"phaselab/pipeline/artifact/provenance"
	"phaselab/pipeline/artifact/summary"
	"phaselab/pipeline/experiment"
	"phaselab/tables"
)

const valuesFolder = "tables/values"

func tableCSV(name string) string  { return "tables/" + name + ".csv" }
func figureCSV(name string) string { return "figures/" + name + ".csv" }

func (p *pending) files() []outdir.File {
	var files []outdir.File
	add := func(path string, data []byte) { files = append(files, outdir.File{Path: path, Data: data}) }
	if t := p.Table; t != nil {
		add(tableCSV(p.Name), t.CSV())
		add("tables/"+p.Name+".tex", t.LaTeX())
		add("tables/"+p.Name+"-float.tex", t.Float(p.Name, p.Title+". "+p.Caption, p.Notes))
		add(valuesFolder+"/"+p.Name+".tex", t.Values(p.Name))
	}
	if p.Figure != nil {
		pictures, csv := p.pictures.Value(), p.FigureCSV
		if csv == nil {
			csv = p.Figure.CSV()
		}
		add(figureCSV(p.Name), csv)
		add("figures/"+p.Name+".png", pictures.PNG)
		add("figures/"+p.Name+".pdf", pictures.PDF)
		add("figures/"+p.Name+"-float.tex", tables.FigureFloat(p.Name, strings.Join(append([]string{p.Title + ".", p.Caption}, p.Notes...), " ")))
	}
	return files
}

// Save draws and writes a result that a command has worked out by itself, and returns its folder.
func (a *App) Save(ctx context.Context, name string, r experiment.Result) (string, error) {
	j := &job{graph: pipeline.NewGraph(a.code), dir: a.outDir(name)}
	_, err := j.add(a.builder(j, name), func(*experiment.Builder) func() experiment.Result {
		return func() experiment.Result { return r }
	})
	if err == nil {
		_, err = a.produce(ctx, j)
	}
	return j.dir.String(), err
}

// produce runs a job, writes its outputs and the folder's summaries, and returns the outputs with their verdicts.
func (a *App) produce(ctx context.Context, j *job) ([]summary.Output, error) {
	if err := a.checkOwners(j); err != nil {
		return nil, err
	}
	if err := a.execute(ctx, j); err != nil {
		return nil, err
	}
	if err := a.saveOutputs(j); err != nil {
		return nil, err
	}
	var outputs []summary.Output
	for _, dir := range j.dirs() {
		found, err := a.contents(dir)
		if err != nil {
			return nil, err
		}
		all, err := a.saveSummaries(ctx, found)
		if err != nil {
			return nil, err
		}
		for _, p := range j.outputs {
			if i := slices.IndexFunc(all, func(o summary.Output) bool { return o.Name == p.Name }); i >= 0 && p.dir == dir {
				outputs = append(outputs, all[i])
			}
		}
	}
	return outputs, nil
}

// dirs lists the folders that the job writes in.
func (j *job) dirs() []provenance.Dir {
	dirs := []provenance.Dir{j.dir}
	for _, p := range j.outputs {
		if !slices.Contains(dirs, p.dir) {
			dirs = append(dirs, p.dir)
		}
	}
	return dirs
}

func (a *App) thisRun() (provenance.Run, error) {
	code, err := a.codeSum(a.code)
	return provenance.Run{
		Seed: a.Seed, Profile: a.profile, Rough: a.profile.Rough(), Code: code,
		Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH,
	}, err
}

func (a *App) saveOutputs(j *job) error {
	run, err := a.thisRun()
	if err != nil {
		return err
	}
	notes, work := make([][]string, len(j.outputs)), map[provenance.Dir][]pipeline.Work{}
	var writers errgroup.Group
	writers.SetLimit(a.Jobs)
	for i, p := range j.outputs {
		p.Run = run
		for _, node := range p.nodes {
			p.StageKeys = append(p.StageKeys, pipeline.KeyOf(node).String())
		}
		if p.experiment != nil {
			p.File, p.Reads = p.dir.Reach(p.path), p.dir.Home().Keep(a.runner.Cache.ReadsBehind(p.nodes))
			a.warnOfReads(p)
			if err := a.markRenamed(p); err != nil {
				return errors.Join(err, writers.Wait())
			}
		}
		behind := pipeline.WorkBehind(p.nodes)
		p.Trials, work[p.dir] = provenance.TrialsOf(behind), append(work[p.dir], behind...)
		writers.Go(func() (err error) {
			save := p.dir.Save
			if p.experiment != nil && p.mayBeAnothers() {
				save = p.dir.SaveOverAnother
			}
			notes[i], err = save(&p.Record, p.files())
			if err == nil && p.Builtin {
				a.saveReceipt(p.dir, p.Name, p.Sum, p.nodes)
			}
			return err
		})
	}
	err = writers.Wait()
	for _, dir := range j.dirs() {
		err = cmp.Or(err, dir.NoteComputed(work[dir]))
	}
	return a.LogNotes(slices.Concat(notes...), err)
}

// contents sorts the folder's outputs into those that count as reruns and those that do not.
func (a *App) contents(dir provenance.Dir) (provenance.Contents, error) {
	code, err := a.codeSum(a.code)
	if err != nil {
		return provenance.Contents{}, err
	}
	return dir.Contents(code, a.builtinNames())
}
