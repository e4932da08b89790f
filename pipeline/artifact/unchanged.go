package artifact

import (
	"fmt"
	"runtime/debug"
	"slices"

	"phaselab/internal/outdir"
	"phaselab/pipeline"
	"phaselab/pipeline/artifact/provenance"
)

// readEdition hashes all that decides a built-in output, but for code that cannot be seen, which its record covers.
// It returns "" for a program whose outputs may depend on more.
func (a *App) readEdition() string {
	if !a.program.SelfContained {
		return ""
	}
	source, err := a.code.Verbatim()
	build, known := debug.ReadBuildInfo()
	if err != nil || !known {
		return ""
	}
	return outdir.Hash(fmt.Appendln(nil, source, build, a.Seed, a.profile))
}

// saveReceipt lets a later run see that it would make the same subject again. A receipt is no reason for this one to fail.
func (a *App) saveReceipt(dir provenance.Dir, name, subject string, nodes []pipeline.Handle) {
	if a.edition() == "" {
		return
	}
	receipt := provenance.Receipt{Edition: a.edition(), Subject: subject, Entries: pipeline.StampsBehind(nodes)}
	if code, err := a.codeSum(a.code); err == nil && a.code.AllSeen() {
		receipt.Code = code
	}
	_ = dir.SaveReceipt(name, receipt)
}

// findUnchanged returns the folder's contents and the targets' outputs, if their receipts show that a run would leave them as they are.
// At any doubt it says no, and the full run finds the cause and reports it.
func (a *App) findUnchanged(targets []string) (found provenance.Contents, names []string, ok bool) {
	outputs, err := a.selected(orAll(targets)) // A file is no target.
	if err != nil || a.executor.name == "slurm" || a.edition() == "" {
		return found, nil, false
	}
	dir, subjects := a.outDir(""), map[string]string{}
	var entries []pipeline.Stamp
	var code string
	listed := map[pipeline.Stamp]bool{}
	for _, o := range outputs {
		receipt, ok := dir.Receipt(o.Name, a.edition())
		if !ok {
			return found, nil, false
		}
		names, subjects[o.Name], code = append(names, o.Name), receipt.Subject, receipt.Code
		for _, stamp := range receipt.Entries {
			if !listed[stamp] {
				listed[stamp], entries = true, append(entries, stamp)
			}
		}
	}
	confirmed := make(chan bool)
	go func() { confirmed <- a.runner.Confirm(entries) }()
	if code != "" {
		found, err = dir.Contents(code, a.builtinNames())
	} else {
		found, err = a.contents(dir)
	}
	for _, r := range found.Reruns {
		if subjects[r.Name] == r.Sum {
			delete(subjects, r.Name)
		}
	}
	if !<-confirmed || err != nil || len(subjects) > 0 {
		return found, nil, false
	}
	a.runner.Stats.Cached += len(entries)
	return found, names, true
}

// summariesUnchanged reports whether the report and values.tex are intact, and were made from what the folder now holds.
func (a *App) summariesUnchanged(found provenance.Contents, values [][]byte) bool {
	// A user's expected numbers lie outside the folder, and may have changed.
	if a.edition() == "" || slices.ContainsFunc(found.Reruns, func(r provenance.Record) bool { return r.Expected != "" }) {
		return false
	}
	receipt, ok := found.Receipt(provenance.Summaries, a.edition())
	if !ok {
		return false
	}
	files, err := found.SummaryFiles()
	return err == nil && receipt.Subject == summariesSubject(found, values, files) && a.runner.Confirm(receipt.Entries)
}

func summariesSubject(found provenance.Contents, values [][]byte, files outdir.Manifest) string {
	text := fmt.Appendln(slices.Concat(values...), found.Copies, files)
	for _, r := range found.Reruns {
		text = fmt.Appendln(text, r.Sum)
	}
	return outdir.Hash(text)
}
