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
	"phaselab/internal/sheet"
	"phaselab/pipeline/artifact/provenance"
	"phaselab/pipeline/artifact/summary"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
)

type diffFlags struct {
	against, published string
	details            bool
}

func (a *App) diffCommand() *cobra.Command {
	var f diffFlags
	cmd := &cobra.Command{
		Use:   "diff [TARGET... | FILE.toml]",
		Short: "Judge the rerun against the reference run and the paper, or against another run",
		Long: `Say whether the results folder matches the reference run, whether the paper's printed numbers agree,
and whether its claims hold. With targets, those outputs must be there; without, all that were run are judged.
With an experiment file, judge its last run against the numbers that it expects.

Exit status 1 means that an output is missing, stale or edited, and 3 that something is different.`,
		ValidArgs:   a.targets(),
		Annotations: UsesOut,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := a.checkDiffFlags(f); err != nil {
				return err
			}
			found, err := a.findReruns(args)
			if err != nil {
				return err
			}
			// With --out, the folder may hold another run than the flags name.
			found.Refuse(func(r provenance.Record) (string, bool) {
				other := cmd.Flags().Changed("seed") && r.Seed != a.Seed || cmd.Flags().Changed("profile") && r.Profile != a.profile
				return "made with " + r.Settings(), other
			})
			return a.diff(found, f, a.remedy(args, found))
		},
	}
	cmd.Flags().StringVar(&f.against, "against", "", "compare with the run in this results folder, allowing for sampling errors")
	cmd.Flags().StringVar(&f.published, "published", "", "take published numbers from the files in this folder")
	cmd.Flags().BoolVar(&f.details, "details", false, "show every cell, point and claim")
	return cmd
}

// remedy says how to make the outputs that a diff lacks, in its folder and with the settings of those that it has.
func (a *App) remedy(args []string, found provenance.Contents) string {
	seed, profile, command := a.Seed, a.profile, append([]string{a.program.Name, "run"}, args...)
	if len(found.Reruns) > 0 {
		seed, profile = found.Reruns[0].Seed, found.Reruns[0].Profile
	}
	if profile != experiment.Default {
		command = append(command, "--profile", string(profile))
	}
	if seed != experiment.DefaultSeed {
		command = append(command, "--seed", fmt.Sprint(seed))
	}
	if a.Out != "" {
		return fmt.Sprintf("run `%s` with this --out", strings.Join(command, " "))
	}
	return fmt.Sprintf("run `%s`", strings.Join(command, " "))
}

func (a *App) checkDiffFlags(f diffFlags) error {
	if f.against != "" && f.published != "" {
		return fault.Input("give --against or --published, not both")
	}
	if folder := f.against + f.published; folder != "" {
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			return fault.Input("%s is not a folder", folder)
		}
	}
	var files []string
	for _, o := range a.outputs {
		if o.Published != "" && !slices.Contains(files, path.Base(o.Published)) {
			files = append(files, path.Base(o.Published))
		}
	}
	if f.published != "" && !slices.ContainsFunc(files, a.published(f.published).Replaced) {
		return fault.Input("%s holds no file of published numbers: %s", f.published, strings.Join(files, ", "))
	}
	return nil
}

// findReruns returns the outputs that the arguments require or, without any, all that the results folder holds.
func (a *App) findReruns(args []string) (provenance.Contents, error) {
	if slices.ContainsFunc(args, isFile) {
		return a.findRunOfFile(args)
	}
	required, err := a.selected(args)
	if err != nil {
		return provenance.Contents{}, err
	}
	found, err := a.contents(a.outDir(""))
	if len(args) > 0 {
		var names []string
		for _, o := range required {
			names = append(names, o.Name)
		}
		found.Require(names...)
	}
	found.Refuse(func(r provenance.Record) (string, bool) {
		return "made from an experiment file", !r.Builtin && a.isBuiltinName(r.Name) && (len(args) > 0 || a.isPapersFolder(found.Dir))
	})
	found.CheckSummaries()
	return found, err
}

func (a *App) findRunOfFile(args []string) (provenance.Contents, error) {
	if len(args) > 1 {
		return provenance.Contents{}, fault.Input("diff takes targets, or one experiment file alone")
	}
	j, err := a.plan(args)
	if err != nil {
		return provenance.Contents{}, err
	}
	found, err := a.contents(j.dir)
	now := j.outputs[0]
	found.Require(now.Name)
	found.Refuse(func(r provenance.Record) (string, bool) {
		return "it is not the run of " + args[0] + " as it is now", r.FileSum != now.FileSum || r.FunctionSum != now.FunctionSum || r.Expected != now.Expected
	})
	found.Refuse(func(r provenance.Record) (string, bool) {
		changed := found.Home().Check(r.Reads)
		return fmt.Sprint(changed, " since a function read it"), changed != nil
	})
	found.CheckSummaries()
	return found, err
}

type diffSummary struct {
	Findings []verdict.Finding     `json:"findings"`
	NotRerun []provenance.Copy     `json:"not_rerun"`
	Answers  []paperAnswers        `json:"answers"`
	Trials   provenance.TrialCount `json:"trials"`
}

type paperAnswers struct {
	Paper   string           `json:"paper"`
	Answers []summary.Answer `json:"answers"`
}

// diff judges what was found.
func (a *App) diff(found provenance.Contents, f diffFlags, remedy string) error {
	var outputs []summary.Output
	for _, r := range found.Reruns {
		judged, err := a.judgeAsAsked(r, found, f)
		if err != nil {
			return err
		}
		outputs = append(outputs, judged)
	}
	trials, err := found.CountTrials(found.Reruns)
	if err != nil {
		return err
	}
	findings := summary.FindingsOf(outputs)
	if a.JSON {
		err = PrintJSON(a, a.diffJSON(outputs, found.Copies, trials))
	} else {
		a.printDiff(found, outputs, trials, f)
	}
	switch {
	case len(found.Reruns) == 0:
		return fmt.Errorf("nothing in %s counts as a rerun: %s first", found.Dir, remedy)
	case len(found.Copies) > 0:
		return fmt.Errorf("%s holds outputs that do not count as reruns: %s, or delete their files", found.Dir, remedy)
	case len(findings) == 0:
		return fmt.Errorf("nothing in %s has a number to compare with", found.Dir)
	}
	return cmp.Or(differences(findings), err)
}

func (a *App) judgeAsAsked(r provenance.Record, found provenance.Contents, f diffFlags) (summary.Output, error) {
	if f.against != "" {
		other := provenance.In(f.against)
		open := func(file string) (*sheet.Sheet, error) { return sheet.Read(other.Path(file)) }
		checks, err := a.against(r, found.Dir, open, r.Rough || other.IsRough(r.Name))
		return summary.Output{Record: r, Findings: verdict.Judge(r.Name, checks, verdict.FalseAlarms/float64(len(found.Reruns)))}, err
	}
	judged, err := a.judge(r, found.Dir, a.published(f.published))
	if o, _ := a.builtin(r.Name); err == nil && r.Builtin && f.published != "" {
		var shipped []verdict.Check
		shipped, err = o.printedChecks(a.published(""), r.Result)
		judged.Printed = verdict.Numbers(verdict.Judge(r.Name, shipped, verdict.FalseAlarms)...)
	}
	return judged, err
}

func (a *App) diffJSON(outputs []summary.Output, copies []provenance.Copy, trials provenance.TrialCount) diffSummary {
	s := diffSummary{[]verdict.Finding{}, append([]provenance.Copy{}, copies...), []paperAnswers{}, trials}
	for _, f := range summary.FindingsOf(outputs) {
		if f.Whose == verdict.Reference { // Its thousands of matches would drown the rest.
			f.Outcomes = f.Failed()
		}
		s.Findings = append(s.Findings, f)
	}
	for _, paper := range a.papers(outputs) {
		s.Answers = append(s.Answers, paperAnswers{paper.Title, paper.Answers()})
	}
	return s
}

// differences answers no if any finding is different, and names the outputs.
func differences(findings []verdict.Finding) error {
	if names := summary.Differing(findings); names != nil {
		return No("something is different in " + summary.List(names))
	}
	return nil
}
