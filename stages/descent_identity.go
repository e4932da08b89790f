package stages

import (
	"fmt"
	"math"

	"phaselab/pipeline/estimate"
	"phaselab/tables"
)

// refuted is the standard errors by which a wrong formula must miss.
const refuted = 10

// An identity is a formula for a mean, beside a simulation of it.
type identity struct {
	name, label string
	formula     float64
	simulated   estimate.Estimate
}

var identityColumns = []tables.Heading{{Name: "formula", Label: "formula"}, {Name: "simulation", Label: "simulation"}, {Name: "z", Label: "z"}}

func (c identity) z() float64 { return (c.simulated.Value - c.formula) / c.simulated.SE }

// against returns the same simulation beside another formula.
func (c identity) against(formula float64) identity {
	c.formula = formula
	return c
}

// row fills identityColumns.
func (c identity) row(rule bool) tables.Row {
	simulated := c.simulated
	simulated.Std = math.NaN() // so that the standard error is printed
	return tables.Row{
		Heading: tables.Heading{Name: c.name, Label: c.label}, Rule: rule,
		Cells: []tables.Cell{tableCell(estimate.Exact(c.formula)), tableCell(simulated), tables.Derived(c.z(), 1)},
	}
}

func extremeZ(which string, count int, z float64) string {
	if count == 1 {
		return fmt.Sprintf("|z| is %.1f", z)
	}
	return fmt.Sprintf("In %d comparisons the %s |z| is %.1f", count, which, z)
}

// identitiesHold claims that every formula is within sampling error. A NaN fails it.
func identitiesHold(name, statement string, checks ...identity) Claim {
	worst := 0.0
	for _, c := range checks {
		worst = max(worst, math.Abs(c.z()))
	}
	return Claim{
		Name: name, Statement: statement, Holds: worst <= manyErrors,
		Evidence: fmt.Sprintf("%s; the limit is %d.", extremeZ("largest", len(checks), worst), manyErrors),
	}
}

// identitiesFail claims that every formula is far outside sampling error.
func identitiesFail(name, statement string, checks ...identity) Claim {
	least := math.Inf(1)
	for _, c := range checks {
		least = min(least, math.Abs(c.z()))
	}
	return Claim{
		Name: name, Statement: statement, Holds: least >= refuted,
		Evidence: fmt.Sprintf("%s; %d is needed.", extremeZ("smallest", len(checks), least), refuted),
	}
}
