package artifact

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"slices"

	"phaselab/internal/outdir"
	"phaselab/internal/sheet"
	"phaselab/pipeline/artifact/provenance"
	"phaselab/pipeline/experiment"
	"phaselab/pipeline/verdict"
)

// referenceFolder holds the reference run at the default seed: the default profile, and below it the quick one.
const referenceFolder = resultsFolder + "/reference"

func (a *App) hasReference() bool {
	_, err := fs.Stat(a.program.Source, referenceFolder)
	return err == nil
}

// referenceChecks holds a rerun to the reference run, as one check. There is none if the program has no reference for the output.
func (a *App) referenceChecks(o builtin, r provenance.Record, dir provenance.Dir) ([]verdict.Check, error) {
	folder := referenceFolder
	if r.Profile == experiment.Quick {
		folder = path.Join(folder, string(r.Profile))
	}
	if r.Profile == experiment.Paper && o.OwnProtocol {
		return nil, nil
	}
	shipped := verdict.Published{Shipped: a.program.Source}
	open := func(file string) (*sheet.Sheet, error) { return shipped.Open(path.Join(folder, file)) }
	check := verdict.Check{Whose: verdict.Reference}
	if r.Seed != experiment.DefaultSeed || r.Profile == experiment.Paper {
		checks, err := a.against(r, dir, open, r.Rough)
		if r.Table != nil { // Its figure shows the same trials, and does not say how few repetitions an error rests on.
			checks = slices.DeleteFunc(checks, func(c verdict.Check) bool { return c.Point })
		}
		if len(checks) == 0 {
			return nil, err
		}
		return []verdict.Check{verdict.Merged(verdict.Reference, checks)}, err
	}
	for _, file := range []string{tableCSV(r.Name), figureCSV(r.Name)} {
		text, err := fs.ReadFile(a.program.Source, path.Join(folder, file))
		switch {
		case errors.Is(err, fs.ErrNotExist):
			continue
		case err != nil:
			return nil, err
		case slices.Contains(r.Files, outdir.Entry{Path: file, SHA256: outdir.Hash(text)}):
			lines := bytes.Count(text, []byte("\n")) - 1
			check.Comparisons = append(check.Comparisons, slices.Repeat([]verdict.Comparison{verdict.Fact(true)}, lines)...)
			continue
		case !r.Files.Has(file):
			check.Comparisons = append(check.Comparisons, verdict.Fact(false).Labelled("the file "+file))
			continue
		}
		ours, oursErr := sheet.Read(dir.Path(file))
		theirs, theirsErr := open(file)
		if err := errors.Join(oursErr, theirsErr); err != nil {
			return nil, err
		}
		check.Comparisons = append(check.Comparisons, verdict.SameCSV(ours, theirs)...)
	}
	if check.Comparisons == nil {
		return nil, nil
	}
	return []verdict.Check{check}, nil
}
