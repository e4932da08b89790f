package verdict

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"phaselab/internal/fault"
	"phaselab/internal/outdir"
	"phaselab/internal/sheet"
	"phaselab/tables"
)

const shuffledTables = "shuffled-tables.csv"

// Published holds the papers' numbers.
type Published struct {
	shuffled []listedCell
}

// ReadPublished reads the embedded numbers. Files of the same names in dir, if it is given, take their place.
func ReadPublished(embedded fs.FS, dir string) (*Published, error) {
	replaced := false
	open := func(name string) (*sheet.Sheet, error) {
		path := filepath.Join(dir, name)
		if _, err := os.Stat(path); dir != "" && !errors.Is(err, fs.ErrNotExist) {
			replaced = true
			return sheet.Read(path)
		}
		data, err := fs.ReadFile(embedded, name)
		if err != nil {
			return nil, err
		}
		return sheet.Parse(name, data)
	}
	var p Published
	s, err := open(shuffledTables)
	if err != nil {
		return nil, err
	}
	if p.shuffled, err = readShuffled(s); err != nil {
		return nil, err
	}
	if dir != "" && !replaced {
		return nil, fault.Input("%s holds no file of published numbers, such as %s", dir, shuffledTables)
	}
	return &p, nil
}

// Judge compares a rerun with what was published about it.
func (p *Published) Judge(r outdir.Record) ([]Finding, error) {
	if !r.Builtin {
		return nil, nil
	}
	cells, err := p.judgeShuffled(r)
	return append(cells, judgeClaims(r)...), err
}

func judgeClaims(r outdir.Record) []Finding {
	findings := make([]Finding, len(r.Claims))
	for i, claim := range r.Claims {
		f := Finding{Output: r.Name, Claim: claim.Name, Ours: claim.Evidence, Theirs: claim.Statement, Z: tables.Absent(), Verdict: agreeIf(claim.Holds)}
		if claim.Correction != nil {
			f.Corrections = append(f.Corrections, *claim.Correction)
		}
		switch {
		case !claim.Holds && r.Rough:
			f.Verdict, f.Detail = Rough, "does not hold on these few trials"
		case !claim.Holds && claim.Correction != nil:
			f.Verdict = KnownToDiffer
		}
		f.settle(r.Rough)
		findings[i] = f
	}
	return findings
}
