// Package verdict holds a rerun to what a paper prints and claims, to expected numbers, or to another run.
//
// Whatever is judged is a [Check]: a statement, and the [Comparison]s that must all hold for it to be true.
// [Judge] turns checks into [Finding]s.
package verdict

import "cmp"

// Whose says who asserts what a check tests.
type Whose string

// Those who assert something.
const (
	Printed   Whose = "printed"   // a number that the paper prints or plots
	Claimed   Whose = "claimed"   // a statement of the paper
	Ours      Whose = "ours"      // a statement of the artifact's own authors
	Expected  Whose = "expected"  // a number that an experiment file expects
	OtherRun  Whose = "other run" // a number in another results folder
	Reference Whose = "reference" // a number of the artifact's reference run
)

// IsClaim reports whether what is asserted is a sentence, and not a number.
func (w Whose) IsClaim() bool { return w == Claimed || w == Ours }

// A Check is one thing to be judged. It holds if it has comparisons and all of them do.
type Check struct {
	Whose Whose `json:"whose"`
	Place
	// Statement is what is asserted and Evidence what was measured, as sentences or, for a number, as the two are printed.
	// Evidence may be left to Judge, which in any case says how the comparisons came out.
	Statement string `json:"statement"`
	Evidence  string `json:"evidence,omitempty"`
	Detail    string `json:"detail,omitempty"`
	Context
	Comparisons []Comparison `json:"comparisons"`
	// Corrections were applied to the statement before it was compared.
	Corrections []Correction `json:"corrections,omitempty"`
	Pin         *Pin         `json:"pin,omitempty"`
	// Rough marks too few trials to confirm anything.
	Rough bool `json:"rough,omitempty"`
}

// A Place names a check within its output.
type Place struct {
	Claim string `json:"claim,omitempty"`
	// Row and Column place a cell or, if Point is set, give a figure's series and its x.
	// Without a Column, the check is about the whole row or series.
	Row    string `json:"row,omitempty"`
	Column string `json:"column,omitempty"`
	Point  bool   `json:"point,omitempty"`
	// TheirRow is the row under which the other side prints the cell, if that is not Row.
	TheirRow string `json:"their_row,omitempty"`
}

func (p Place) String() string {
	row := cmp.Or(p.TheirRow, p.Row)
	switch {
	case p.Claim != "":
		return "claim " + p.Claim
	case p.Point && p.Column != "":
		return row + ", at " + p.Column
	case p.Point || row == "":
		return row
	case p.Column == "":
		return "row " + row
	}
	return "row " + row + ", column " + p.Column
}

// A Context lets a reader find a claim in its paper.
type Context struct {
	Section string `json:"section,omitempty"` // where it is made, as in "Section 3.2, Remark 4"
	Regime  string `json:"regime,omitempty"`  // when it is said to hold, as in "as n grows at fixed p"
}

// A Correction is a place where a paper's text and its numbers part.
type Correction struct {
	Name string `json:"name"`
	Text string `json:"text"` // Its first sentence must stand alone, as a summary gives no more.
}

// A Pin puts a difference on record. A check that fails is known to differ as long as its pin's comparisons hold.
type Pin struct {
	Correction
	Comparisons []Comparison `json:"comparisons"`
	// Certain is set for a difference that no seed can remove, so that the pin must hold even if the check does.
	Certain bool `json:"certain,omitempty"`
}

// Claim starts the check of a statement.
func Claim(whose Whose, name, statement string, comparisons ...Comparison) Check {
	return Check{Whose: whose, Place: Place{Claim: name}, Statement: statement, Comparisons: comparisons}
}

// In says where the paper makes the claim, and for which regime.
func (c Check) In(section, regime string) Check {
	c.Context = Context{section, regime}
	return c
}

// Saying gives the evidence in words.
func (c Check) Saying(evidence string) Check {
	c.Evidence = evidence
	return c
}

// Pinned records how the check is known to fail.
func (c Check) Pinned(correction Correction, comparisons ...Comparison) Check {
	c.Pin = &Pin{Correction: correction, Comparisons: comparisons}
	return c
}
