package artifact

import (
	"errors"
	"io/fs"
	"slices"

	"phaselab/internal/sheet"
	"phaselab/pipeline/artifact/provenance"
	"phaselab/pipeline/compare"
	"phaselab/pipeline/verdict"
	"phaselab/tables"
)

// published returns the papers' numbers, with the files in dir, if it is given, in place of the shipped ones.
func (a *App) published(dir string) verdict.Published {
	return verdict.Published{Shipped: a.program.Source, Dir: dir}
}

// judge holds a rerun to what its paper prints and claims, or to what its experiment file expects.
func (a *App) judge(r provenance.Record, published verdict.Published) (findings []verdict.Finding, err error) {
	var numbers []verdict.Check
	if o, ok := a.builtin(r.Name); ok && r.Builtin && o.Published != "" {
		var file *sheet.Sheet
		if file, err = published.Open(o.Published); err == nil {
			numbers, err = o.printedChecks(file, r.Result)
		}
	} else if r.Expected != "" {
		var notes []string
		numbers, notes, err = compare.Expected(r.Expected, r.Name, r.Table, r.Rough)
		for _, note := range notes {
			a.Logf("%s: %s", r.Expected, tables.Printable(note))
		}
	}
	if err != nil {
		return nil, err
	}
	checks := slices.Concat(numbers, r.Checks)
	for i := range checks {
		checks[i].Rough = r.Rough
	}
	return verdict.Judge(r.Name, checks, verdict.FalseAlarms), nil
}

// against holds a rerun to the CSV files of another results folder.
func (a *App) against(r provenance.Record, dir, other provenance.Dir) (checks []verdict.Check, err error) {
	rough := r.Rough || other.IsRough(r.Name)
	if r.Table != nil {
		theirs, err := readIfThere(other.Path(tableCSV(r.Name)), func(s *sheet.Sheet) ([]verdict.Listed, error) { return verdict.ReadCells(s, "std", "se") })
		if err != nil {
			return nil, err
		}
		checks = verdict.TableAgainst(r.Table, theirs, rough)
	}
	if !r.Files.Has(figureCSV(r.Name)) {
		return checks, nil
	}
	read := verdict.ReadPoints
	if o, _ := a.builtin(r.Name); r.Builtin && o.ReadPoints != nil {
		read = o.ReadPoints
	}
	ours, oursErr := readIfThere(dir.Path(figureCSV(r.Name)), read)
	theirs, theirsErr := readIfThere(other.Path(figureCSV(r.Name)), read)
	return append(checks, verdict.PointsAgainst(ours, theirs, rough)...), errors.Join(oursErr, theirsErr)
}

func readIfThere[T any](path string, read func(*sheet.Sheet) ([]T, error)) ([]T, error) {
	s, err := sheet.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return read(s)
}
