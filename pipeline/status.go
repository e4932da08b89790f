package pipeline

import (
	"errors"
	"io/fs"
	"slices"

	"phaselab/pipeline/reads"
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

// Damaged names the stages of a loaded graph whose entries are there but broken.
func (g *Graph) Damaged() []string {
	var damaged []string
	for _, n := range g.missing {
		if damage, ok := n.damage(); ok {
			damaged = append(damaged, damage)
		}
	}
	return damaged
}

// damage describes the entry of a missed node, if it is there but broken.
func (n *node) damage() (string, bool) {
	if errors.Is(n.miss, fs.ErrNotExist) || errors.Is(n.miss, errOtherFormat) || n.outdated() {
		return "", false
	}
	return n.label.String() + ": " + n.miss.Error(), true
}

// outdated reports whether a node's entry is sound, and was made from a file that has changed since.
func (n *node) outdated() bool { return errors.As(n.miss, new(reads.Changed)) }

// Groups sums up the graph by group, each after its inputs.
func (g *Graph) Groups() []Group { return g.groups(func(*node) []string { return nil }) }

// Status is Groups for a loaded graph, with the causes of its reruns.
func (r *Runner) Status(g *Graph) ([]Group, error) {
	past, err := r.history(g)
	if err != nil {
		return nil, err
	}
	return g.groups(past.causes), nil
}

func (g *Graph) groups(causes func(*node) []string) []Group {
	var groups []Group
	index := map[string]int{}
	named := func(name string) *Group {
		if _, ok := index[name]; !ok {
			index[name] = len(groups)
			groups = append(groups, Group{Name: name, Inputs: []string{}, Causes: []string{}})
		}
		return &groups[index[name]]
	}
	for _, n := range g.nodes {
		if n.advance != nil {
			if sources := named(n.sourceGroup); n.state != done {
				sources.Seconds += n.seconds
			}
			group := named(n.label.Group)
			group.Inputs = appendNew(group.Inputs, n.sourceGroup)
			continue
		}
		group := named(n.label.Group)
		for _, input := range n.inputs {
			if input.label.Group != group.Name {
				group.Inputs = appendNew(group.Inputs, input.label.Group)
			}
		}
		switch n.state {
		case done:
			group.Cached++
			continue
		case missed:
			group.ToRun++
		case waiting:
			group.Waiting++
		}
		group.Seconds += n.seconds
		group.Causes = appendNew(group.Causes, causes(n)...)
	}
	return groups
}

// GroupsOf returns the names of the groups that nodes are reported in.
func GroupsOf(nodes []Handle) []string {
	names := []string{}
	for _, h := range nodes {
		names = appendNew(names, h.untyped().label.Group)
	}
	return names
}

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
