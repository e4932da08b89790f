package artifact

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"phaselab/internal/fault"
	"phaselab/pipeline/artifact/provenance"
	"phaselab/pipeline/verdict"
)

func (a *App) diffCommand() *cobra.Command {
	var against, published string
	cmd := &cobra.Command{
		Use:   "diff [FILE.toml]",
		Short: "Judge the rerun against the published or expected numbers, or against another run",
		Long: `Judge the outputs that this machine computed with this code. Shipped or stale copies are
listed as not rerun. Exit status 3 means that something is different; 1, that nothing was rerun.
With an experiment file, judge its last run against the numbers that it expects.`,
		Args:        cobra.MaximumNArgs(1),
		Annotations: UsesOut,
		RunE: func(cmd *cobra.Command, files []string) error {
			// With --out, the folder may hold another run than the flags name.
			wanted := func(r provenance.Record) bool {
				return (r.Seed == a.Seed || !cmd.Flags().Changed("seed")) && (r.Profile == a.profile || !cmd.Flags().Changed("profile"))
			}
			dir, records, copies, err := a.rerunsOf(files)
			if err != nil {
				return err
			}
			records = slices.DeleteFunc(records, func(r provenance.Record) bool {
				if !wanted(r) {
					copies = append(copies, provenance.Copy{Name: r.Name, Reason: "made with " + r.Settings()})
				}
				return !wanted(r)
			})
			return a.diff(dir, records, copies, against, published)
		},
	}
	cmd.Flags().StringVar(&against, "against", "", "compare with the run in this results folder, allowing for sampling errors")
	cmd.Flags().StringVar(&published, "published", "", "take published numbers from the files in this folder")
	return cmd
}

type diffSummary struct {
	Findings []verdict.Finding `json:"findings"`
	NotRerun []provenance.Copy `json:"not_rerun"`
}

// rerunsOf returns what the results folder holds or, given an experiment file, the run of that file as it is now.
func (a *App) rerunsOf(files []string) (provenance.Dir, []provenance.Record, []provenance.Copy, error) {
	if len(files) == 0 {
		records, copies, err := a.reruns(a.outDir(""))
		return a.outDir(""), records, copies, err
	}
	j, err := a.plan(files)
	if err != nil {
		return provenance.Dir{}, nil, nil, err
	}
	pending, dir := j.outputs[0], j.dir
	records, _, err := a.reruns(dir)
	records = slices.DeleteFunc(records, func(r provenance.Record) bool {
		return r.Name != pending.Name || r.FileSum != pending.FileSum || r.Expected != pending.Expected
	})
	if err == nil && len(records) == 0 {
		err = fmt.Errorf("%s holds no run of %s as it is now, made here by this code: run `%s run %[2]s` first", dir, files[0], a.program.Name)
	}
	return dir, records, nil, err
}

func (a *App) diff(dir provenance.Dir, records []provenance.Record, copies []provenance.Copy, against, published string) error {
	if against != "" && published != "" {
		return fault.Input("give --against or --published, not both")
	}
	if info, err := os.Stat(against + published); against+published != "" && (err != nil || !info.IsDir()) {
		return fault.Input("%s is not a folder", against+published)
	}
	judge := a.judgeAll
	if against != "" {
		judge = func(records []provenance.Record, _ string) ([]verdict.Finding, error) {
			return a.againstAll(records, dir, provenance.In(against))
		}
	}
	findings, err := judge(records, published)
	if err != nil {
		return err
	}
	if a.JSON {
		err = PrintJSON(a, diffSummary{append([]verdict.Finding{}, findings...), append([]provenance.Copy{}, copies...)})
	} else {
		a.printFindings(records, findings)
		for _, c := range copies {
			a.Printf("not rerun: %s (%s)\n", c.Name, c.Reason)
		}
		a.printGaps(records, copies, findings, against+published != "")
		a.printTally(findings)
	}
	switch {
	case len(records) == 0:
		return fmt.Errorf("nothing in %s was rerun here by this code: run `%s run` first", dir, a.program.Name)
	case len(findings) == 0:
		return fmt.Errorf("nothing in %s has a number to compare with", dir)
	}
	return cmp.Or(differences(findings), err)
}

func (a *App) judgeAll(records []provenance.Record, dir string) (findings []verdict.Finding, err error) {
	published := a.published(dir)
	var files []string
	for _, o := range a.outputs {
		if o.Published != "" && !slices.Contains(files, path.Base(o.Published)) {
			files = append(files, path.Base(o.Published))
		}
	}
	if dir != "" && !slices.ContainsFunc(files, published.Replaced) {
		return nil, fault.Input("%s holds no file of published numbers: %s", dir, strings.Join(files, ", "))
	}
	for _, r := range records {
		found, err := a.judge(r, published)
		if err != nil {
			return nil, err
		}
		findings = append(findings, found...)
	}
	return findings, nil
}

func (a *App) againstAll(records []provenance.Record, dir, other provenance.Dir) (findings []verdict.Finding, err error) {
	for _, r := range records {
		checks, err := a.against(r, dir, other)
		if err != nil {
			return nil, err
		}
		findings = append(findings, verdict.Judge(r.Name, checks, verdict.FalseAlarms/float64(len(records)))...)
	}
	return findings, nil
}

// printGaps says what a diff leaves unjudged, so that a partial one is not taken for the whole.
func (a *App) printGaps(records []provenance.Record, copies []provenance.Copy, findings []verdict.Finding, usersNumbers bool) {
	var absent []string
	for _, builtin := range a.outputs {
		if !slices.ContainsFunc(records, func(r provenance.Record) bool { return r.Name == builtin.Name }) &&
			!slices.ContainsFunc(copies, func(c provenance.Copy) bool { return c.Name == builtin.Name }) {
			absent = append(absent, builtin.Name)
		}
	}
	if len(absent) > 0 && slices.ContainsFunc(records, func(r provenance.Record) bool { return r.Builtin }) {
		a.Prose(0, "not run: %s", strings.Join(absent, ", "))
	}
	for _, r := range records {
		switch {
		case !slices.ContainsFunc(findings, func(f verdict.Finding) bool { return f.Output == r.Name }):
			a.Printf("not compared: %s\n", r.Name)
		case (usersNumbers || r.Expected != "") && r.Table != nil:
			if judged, cells := len(verdict.ByCell(findings, r.Name)), r.Table.Filled(); 0 < judged && judged < cells {
				a.Printf("not compared: %d of the %d cells of %s\n", cells-judged, cells, r.Name)
			}
		}
	}
}
