package artifact

import (
	"context"
	"errors"
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"phaselab/internal/outdir"
	"phaselab/pipeline"
	"phaselab/pipeline/artifact/provenance"
	"phaselab/pipeline/artifact/report"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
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
		_, _, err = a.produce(ctx, j)
	}
	return j.dir.String(), err
}

// produce runs a job, writes its outputs and the folder's summaries, and returns the outputs with their verdicts.
func (a *App) produce(ctx context.Context, j *job) ([]provenance.Record, []verdict.Finding, error) {
	if err := a.execute(ctx, j); err != nil {
		return nil, nil, err
	}
	records, err := a.saveOutputs(j)
	if err != nil {
		return nil, nil, err
	}
	var findings []verdict.Finding
	for _, dir := range j.dirs() {
		all, err := a.saveSummaries(dir)
		if err != nil {
			return nil, nil, err
		}
		findings = append(findings, slices.DeleteFunc(all, func(f verdict.Finding) bool {
			return !slices.ContainsFunc(j.outputs, func(p *pending) bool { return p.Name == f.Output && p.dir == dir })
		})...)
	}
	return records, findings, nil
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
	host, _ := os.Hostname() // A nameless host is a host.
	return provenance.Run{
		Seed: a.Seed, Profile: a.profile, Rough: a.profile.Rough(), Code: code,
		Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH, Host: host,
	}, err
}

func (a *App) saveOutputs(j *job) ([]provenance.Record, error) {
	run, err := a.thisRun()
	if err != nil {
		return nil, err
	}
	records, notes := make([]provenance.Record, len(j.outputs)), make([][]string, len(j.outputs))
	var writers errgroup.Group
	writers.SetLimit(a.Jobs)
	for i, p := range j.outputs {
		p.Run = run
		for _, node := range p.nodes {
			p.StageKeys = append(p.StageKeys, pipeline.KeyOf(node).String())
		}
		if p.experiment != nil {
			p.File = p.dir.Reach(p.path)
			if err := a.markRenamed(p); err != nil {
				return nil, errors.Join(err, writers.Wait())
			}
		}
		records[i] = p.Record
		writers.Go(func() (err error) {
			notes[i], err = p.dir.Save(p.Record, p.files())
			return err
		})
	}
	err = writers.Wait()
	return records, a.LogNotes(slices.Concat(notes...), err)
}

// saveSummaries rewrites the report and values.tex from all that the folder holds, whichever run made it, and returns the verdicts.
func (a *App) saveSummaries(dir provenance.Dir) ([]verdict.Finding, error) {
	records, copies, err := a.reruns(dir)
	if err != nil {
		return nil, err
	}
	page := report.Page{Program: a.program.Name, NotRerun: copies}
	published := a.published("")
	for _, r := range records {
		findings, err := a.judge(r, published)
		switch {
		case err != nil && r.Builtin:
			return nil, err
		case err != nil: // An earlier run's expected numbers may have gone since, which is no reason for this one to fail.
			a.Logf("the report leaves %s unjudged: %s", r.Name, tables.Printable(err.Error()))
		}
		section := report.Output{Record: r}
		if o, ok := a.builtin(r.Name); ok && r.Builtin {
			section.Paper = o.paper.Title
		}
		if path, ok := r.Files.Find(".png"); ok {
			if section.PNG, err = os.ReadFile(dir.Path(path)); err != nil {
				return nil, err
			}
		}
		page.Outputs, page.Findings = append(page.Outputs, section), append(page.Findings, findings...)
	}
	html, err := page.HTML()
	if err != nil {
		return nil, err
	}
	values, err := currentValues(dir)
	if err != nil {
		return nil, err
	}
	return page.Findings, a.LogNotes(dir.SaveSummaries([]outdir.File{{Path: "report.html", Data: html}, {Path: "tables/values.tex", Data: tables.Lookup(values)}}))
}

// currentValues returns the macros of each of the folder's outputs, unless it has been renamed.
func currentValues(dir provenance.Dir) (values [][]byte, err error) {
	names, err := dir.List(valuesFolder, ".tex")
	for i := 0; i < len(names) && err == nil; i++ {
		if origin, _ := dir.Origin(names[i]); origin.RenamedTo == "" {
			var macros []byte
			macros, err = os.ReadFile(dir.Path(valuesFolder + "/" + names[i] + ".tex"))
			values = append(values, macros)
		}
	}
	return values, err
}

// reruns sorts the folder's outputs, in the artifact's order, into those that count as rerun and those that do not.
func (a *App) reruns(dir provenance.Dir) ([]provenance.Record, []provenance.Copy, error) {
	run, err := a.thisRun()
	if err != nil {
		return nil, nil, err
	}
	return dir.Reruns(run.Code, run.Host, a.position)
}
