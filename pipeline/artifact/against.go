package artifact

import (
	"errors"
	"io/fs"

	"phaselab/internal/sheet"
	"phaselab/pipeline/artifact/provenance"
	"phaselab/pipeline/verdict"
)

// against holds a rerun to the CSV files of another run, which open reads by their paths within a results folder.
func (a *App) against(r provenance.Record, dir provenance.Dir, open func(file string) (*sheet.Sheet, error), rough bool) ([]verdict.Check, error) {
	cells, cellsErr := tableAgainst(r, open, rough)
	read := verdict.ReadPoints
	if o, _ := a.builtin(r.Name); r.Builtin && o.ReadPoints != nil {
		read = o.ReadPoints
	}
	points, pointsErr := figureAgainst(r, dir, open, read, rough)
	for _, err := range []error{cellsErr, pointsErr} {
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return append(cells, verdict.AsTheirCells(points, cells)...), nil
}

func tableAgainst(r provenance.Record, open func(string) (*sheet.Sheet, error), rough bool) ([]verdict.Check, error) {
	if r.Table == nil {
		return nil, nil
	}
	file, err := open(tableCSV(r.Name))
	if err != nil {
		return nil, err
	}
	theirs, err := verdict.ReadCells(file, "std", "se")
	if err != nil {
		return nil, err
	}
	return verdict.TableAgainst(r.Table, theirs, rough), nil
}

func figureAgainst(r provenance.Record, dir provenance.Dir, open func(string) (*sheet.Sheet, error), read func(*sheet.Sheet) ([]verdict.Number, error), rough bool) ([]verdict.Check, error) {
	if !r.Files.Has(figureCSV(r.Name)) {
		return nil, nil
	}
	ourFile, oursErr := sheet.Read(dir.Path(figureCSV(r.Name)))
	theirFile, theirsErr := open(figureCSV(r.Name))
	if err := errors.Join(oursErr, theirsErr); err != nil {
		return nil, err
	}
	ours, oursErr := read(ourFile)
	theirs, theirsErr := read(theirFile)
	return verdict.PointsAgainst(ours, theirs, rough), errors.Join(oursErr, theirsErr)
}
