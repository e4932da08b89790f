package artifact

import (
	"context"
	"os"

	"phaselab/internal/outdir"
	"phaselab/pipeline"
	"phaselab/pipeline/artifact/provenance"
	"phaselab/pipeline/artifact/report"
	"phaselab/pipeline/artifact/summary"
	"phaselab/tables"
)

// saveSummaries rewrites the report and values.tex from all that the folder holds, whichever run made it, and returns the verdicts.
func (a *App) saveSummaries(ctx context.Context, found provenance.Contents) ([]summary.Output, error) {
	var outputs []summary.Output
	for _, r := range found.Reruns {
		judged, err := a.judge(r, found.Dir, a.published(""))
		switch {
		case err != nil && r.Builtin:
			return nil, err
		case err != nil: // An earlier run's expected numbers may have gone since, which is no reason for this one to fail.
			a.Logf("the report leaves %s unjudged: %s", r.Name, tables.Printable(err.Error()))
		}
		outputs = append(outputs, judged)
	}
	values, err := currentValues(found.Dir)
	if err != nil {
		return nil, err
	}
	if a.summariesUnchanged(found, values) {
		return outputs, nil
	}
	html, drawn, err := a.report(ctx, found, outputs)
	if err != nil {
		return nil, err
	}
	files := []outdir.File{{Path: "report.html", Data: html}, {Path: "tables/values.tex", Data: tables.Lookup(values)}}
	if err := a.LogNotes(found.SaveSummaries(files)); err != nil {
		return nil, err
	}
	a.saveReceipt(found.Dir, provenance.Summaries, summariesSubject(found, values, outdir.ManifestOf(files)), drawn)
	return outputs, nil
}

// report returns the page, and the stages that it drew.
func (a *App) report(ctx context.Context, found provenance.Contents, outputs []summary.Output) (html []byte, drawn []pipeline.Handle, err error) {
	page := report.Page{Program: a.program.Name, Papers: a.papers(outputs), Outputs: outputs, NotRerun: found.Copies, PNGs: map[string][]byte{}}
	for _, o := range outputs {
		if path, ok := o.Files.Find(".png"); ok && err == nil {
			page.PNGs[o.Name], err = os.ReadFile(found.Path(path))
		}
	}
	if figure, ok := report.Overview(page.Papers); ok && err == nil {
		// It has a runner of its own, as it is no part of what the user asked for and is told of.
		graph, runner := pipeline.NewGraph(a.code), pipeline.Runner{Cache: a.runner.Cache}
		pictures := pipeline.Add(graph, pipeline.Label{Group: "report drawing"}, figure)
		if err = runner.Run(ctx, graph); err == nil {
			page.Overview, drawn = pictures.Value().PNG, []pipeline.Handle{pictures}
		}
	}
	if err == nil {
		html, err = page.HTML()
	}
	return html, drawn, err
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
