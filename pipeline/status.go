package pipeline

import (
	"errors"
	"io/fs"
	"slices"
)

// A Group sums up the stages that share a label's Group.
type Group struct {
	Name    string   `json:"name"`
	Cached  int      `json:"cached"`
	ToRun   int      `json:"to_run"`  // missing from the cache
	Waiting int      `json:"waiting"` // on inputs; these run unless the inputs come out as before
	Seconds float64  `json:"core_seconds"`
	Inputs  []string `json:"inputs"` // names of groups
	Causes  []string `json:"causes"`
}

// SecondsLeft estimates the core-seconds of the stages that are not done.
func (g *Graph) SecondsLeft() float64 { return max(0, g.secondsLeft) }

// UpToDate reports whether every stage of a loaded graph is done.
func (g *Graph) UpToDate() bool { return len(g.missing) == 0 }

// Damaged lists the stages of a loaded graph whose entries exist but cannot be used.
func (g *Graph) Damaged() []error {
	var damaged []error
	for _, n := range g.missing {
		if !errors.Is(n.miss, fs.ErrNotExist) {
			damaged = append(damaged, errors.New(n.label.String()+": "+n.miss.Error()))
		}
	}
	return damaged
}

// Status sums up a loaded graph by group, in the order of first use, with the causes of its reruns.
func (r *Runner) Status(g *Graph) ([]Group, error) {
	past, err := r.history(g)
	if err != nil {
		return nil, err
	}
	var groups []Group
	index := map[string]int{}
	for _, n := range g.nodes {
		if _, ok := index[n.label.Group]; !ok {
			index[n.label.Group] = len(groups)
			groups = append(groups, Group{Name: n.label.Group, Inputs: []string{}, Causes: []string{}})
		}
		group := &groups[index[n.label.Group]]
		for _, input := range n.inputs {
			if input.label.Group != group.Name {
				group.Inputs = appendNew(group.Inputs, input.label.Group)
			}
		}
		if n.state != done {
			group.Seconds += n.seconds
		}
		switch {
		case n.advance != nil:
		case n.state == done:
			group.Cached++
		case n.state == missed:
			group.ToRun++
			group.Causes = appendNew(group.Causes, past.causes(n)...)
		default:
			group.Waiting++
			group.Causes = appendNew(group.Causes, past.causes(n)...)
		}
	}
	return groups, nil
}

// GroupOf returns the name of the group that a node is reported in.
func GroupOf(h Handle) string { return h.untyped().label.Group }

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
