package cli

import (
	"context"
	"os"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"phaselab/figures"
	"phaselab/internal/outdir"
	"phaselab/internal/provenance"
	"phaselab/internal/report"
	"phaselab/internal/verdict"
	"phaselab/pipeline"
	"phaselab/stages"
	"phaselab/tables"
)

const valuesFolder = "tables/values"

// A finished output has its numbers. Its figure, if it has one, is a stage of the graph.
type finished struct {
	stages.Output
	builtin  bool
	nodes    []pipeline.Handle
	pictures pipeline.Node[figures.Pictures]
}

// finish assembles the outputs whose stages are done, and adds the drawing of their figures to the graph.
func (j job) finish() []finished {
	var outputs []finished
	for i, pending := range j.outputs {
		if !pipeline.AllDone(pending.Nodes) {
			continue
		}
		o := finished{Output: pending.Finish(), builtin: i < j.builtin, nodes: pending.Nodes}
		o.Origin = pending.Origin
		if o.Figure != nil {
			o.pictures = pipeline.Add(j.graph, pipeline.Label{Group: o.Name + " drawing"}, *o.Figure)
			o.nodes = append(o.nodes, o.pictures)
		}
		outputs = append(outputs, o)
	}
	return outputs
}

func (o finished) files() []outdir.File {
	var files []outdir.File
	add := func(path string, data []byte) { files = append(files, outdir.File{Path: path, Data: data}) }
	if t := o.Table; t != nil {
		add("tables/"+o.Name+".csv", t.CSV())
		add("tables/"+o.Name+".tex", t.LaTeX())
		add("tables/"+o.Name+"-float.tex", t.Float(o.Name, o.Title+". "+o.Caption, o.Notes))
		add(valuesFolder+"/"+o.Name+".tex", t.Values(o.Name))
	}
	if o.Figure != nil {
		pictures := o.pictures.Value()
		csv := o.FigureCSV
		if csv == nil {
			csv = o.Figure.CSV()
		}
		add("figures/"+o.Name+".csv", csv)
		add("figures/"+o.Name+".png", pictures.PNG)
		add("figures/"+o.Name+".pdf", pictures.PDF)
		add("figures/"+o.Name+"-float.tex", tables.FigureFloat(o.Name, strings.Join(append([]string{o.Title + ".", o.Caption}, o.Notes...), " ")))
	}
	return files
}

// save draws and writes the outputs of a graph that has run.
func (a *app) save(ctx context.Context, j job) ([]provenance.Record, error) {
	outputs := j.finish()
	if err := a.compute(ctx, j.graph); err != nil {
		return nil, err
	}
	run, err := a.thisRun()
	if err != nil {
		return nil, err
	}
	records, restored := make([]provenance.Record, len(outputs)), make([][]string, len(outputs))
	var writers errgroup.Group
	writers.SetLimit(a.jobs)
	for i, o := range outputs {
		records[i] = provenance.Record{Output: o.Output, Run: run, Builtin: o.builtin}
		for _, node := range o.nodes {
			records[i].StageKeys = append(records[i].StageKeys, pipeline.KeyOf(node).String())
		}
		writers.Go(func() (err error) {
			restored[i], err = j.dir.Save(records[i], o.files())
			return err
		})
	}
	err = writers.Wait()
	return records, a.logRestored(slices.Concat(restored...), err)
}

func (a *app) logRestored(lines []string, err error) error {
	for _, line := range lines {
		a.logf("%s", line)
	}
	return err
}

// saveSummaries rewrites the report and values.tex from all that the folder holds, whichever run made it.
func (a *app) saveSummaries(dir provenance.Dir) error {
	var page report.Page
	var err error
	if page.Records, page.NotRerun, err = a.reruns(dir); err != nil {
		return err
	}
	for i, r := range page.Records {
		// An earlier run's file may have gone since, which is no reason for this one to fail.
		if r.Expected == "" {
			continue
		}
		if err := verdict.CheckExpected(r.Expected, r.Table); err != nil {
			a.logf("the report leaves %s unjudged: %s", r.Name, tables.Printable(err.Error()))
			page.Records[i].Expected = ""
		}
	}
	if page.Findings, err = a.judge(page.Records, ""); err != nil {
		return err
	}
	page.PNGs = map[string][]byte{}
	for _, record := range page.Records {
		if path, ok := record.Files.Find(".png"); ok {
			if page.PNGs[record.Name], err = os.ReadFile(dir.Path(path)); err != nil {
				return err
			}
		}
	}
	html, err := page.HTML()
	if err != nil {
		return err
	}
	values, err := dir.ReadAll(valuesFolder, ".tex")
	if err != nil {
		return err
	}
	return a.logRestored(dir.SaveSummaries([]outdir.File{{Path: "report.html", Data: html}, {Path: "tables/values.tex", Data: tables.Lookup(values)}}))
}

func (a *app) reruns(dir provenance.Dir) ([]provenance.Record, []provenance.Copy, error) {
	run, err := a.thisRun()
	if err != nil {
		return nil, nil, err
	}
	return dir.Reruns(run.Code, run.Host)
}
