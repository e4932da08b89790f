package pipeline

import "phaselab/pipeline/reads"

// Work is the units of one Counted source.
type Work struct {
	Key   Key
	Units int
	Ran   bool // whether this run computed it, and did not find it in the cache
}

// WorkBehind lists the Counted sources on which finished nodes rest, each once.
func WorkBehind(nodes []Handle) []Work {
	var work []Work
	for _, n := range behind(nodes) {
		if n.units != nil && n.units() > 0 {
			work = append(work, Work{n.key, n.units(), n.miss != nil})
		}
	}
	return work
}

// ReadsBehind lists the files that were read for finished nodes, and for all that they rest on.
func (c Cache) ReadsBehind(nodes []Handle) (files []reads.File) {
	home, listed := c.home(), map[reads.File]bool{}
	for _, n := range behind(nodes) {
		for _, f := range n.reads {
			if !listed[f] {
				listed[f], files = true, append(files, home.Locate(f))
			}
		}
	}
	return files
}

// behind lists the nodes and all that they rest on, each once.
func behind(nodes []Handle) []*node {
	var all []*node
	seen := map[*node]bool{}
	var visit func(n *node)
	visit = func(n *node) {
		if seen[n] {
			return
		}
		seen[n], all = true, append(all, n)
		for _, input := range n.inputs {
			visit(input)
		}
	}
	for _, h := range nodes {
		visit(h.untyped())
	}
	return all
}
