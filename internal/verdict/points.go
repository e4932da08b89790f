package verdict

import (
	"slices"
	"strconv"

	"phaselab/internal/provenance"
	"phaselab/internal/sheet"
	"phaselab/stages"
	"phaselab/tables"
)

// counterpart finds the rerun's point for a published one, and starts the finding about the two.
func counterpart(r provenance.Record, series string, x int, source sheet.Record) (stages.Counterpart, Finding, error) {
	i := slices.IndexFunc(r.Counterparts, func(c stages.Counterpart) bool { return c.X == x && c.Series == series })
	if i < 0 {
		return stages.Counterpart{}, Finding{}, source.Errorf("%s has no point at %d for %s", r.Name, x, series)
	}
	ours := r.Counterparts[i]
	return ours, Finding{Output: r.Name, Point: true, Row: series, Column: strconv.Itoa(x), Ours: ours.Text(0), Z: tables.Absent()}, nil
}
