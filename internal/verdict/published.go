package verdict

import (
	"phaselab/internal/provenance"
	"phaselab/internal/published"
	"phaselab/tables"
)

// Published holds the papers' numbers.
type Published struct {
	shuffled    []listedCell
	risk        []published.RiskPoint
	discrepancy []published.DiscrepancyPoint
}

// ReadPublished reads every file of the source.
func ReadPublished(source published.Source) (*Published, error) {
	var p Published
	s, err := source.Open(published.ShuffledTables)
	if err != nil {
		return nil, err
	}
	if p.shuffled, err = readShuffled(s); err != nil {
		return nil, err
	}
	if p.risk, err = source.Figure1(); err != nil {
		return nil, err
	}
	p.discrepancy, err = source.Figure4()
	return &p, err
}

// Judge compares a rerun with what was published about it, or what its experiment file expects.
func (p *Published) Judge(r provenance.Record) ([]Finding, error) {
	if !r.Builtin {
		return judgeExpected(r)
	}
	var judge func(provenance.Record) ([]Finding, error)
	switch r.Name {
	case "descent-figure1":
		judge = p.judgeRisk
	case discrepancyFigure:
		judge = p.judgeDiscrepancy
	default:
		judge = p.judgeShuffled
	}
	numbers, err := judge(r)
	return append(numbers, judgeClaims(r)...), err
}

func judgeClaims(r provenance.Record) []Finding {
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
