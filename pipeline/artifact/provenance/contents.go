package provenance

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"phaselab/internal/outdir"
)

// Contents sorts the outputs of a folder into those that count as reruns and those that do not.
type Contents struct {
	Dir
	Reruns []Record
	Copies []Copy
}

// A Copy is an output that does not count as a rerun.
type Copy struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Contents takes an output for a rerun if this code computed it and nobody has changed it since.
// The built-in outputs come first, in the order given. One that was renamed is left out.
func (d Dir) Contents(code string, builtins []string) (Contents, error) {
	c := Contents{Dir: d}
	names, err := d.names(builtins)
	for _, name := range names {
		r, err := d.record(name)
		if err == nil {
			err = d.check(r, code)
		}
		switch {
		case r.RenamedTo != "":
		case errors.Is(err, fs.ErrNotExist):
			c.Copies = append(c.Copies, Copy{name, "it has no provenance file"})
		case err != nil:
			c.Copies = append(c.Copies, Copy{name, err.Error()})
		default:
			c.Reruns = append(c.Reruns, r)
		}
	}
	return c, err
}

func (d Dir) check(r Record, code string) error {
	switch {
	case r.Code != code:
		return errors.New("made by other code")
	case r.Sum != r.sum():
		return errors.New("its provenance file was changed")
	}
	return d.Verify(r.Files)
}

// names lists every output that has a record or a CSV, and every built-in one that has left any file.
func (d Dir) names(builtins []string) ([]string, error) {
	var traces, others []string
	for _, folder := range []string{"tables", "tables/values", "figures", recordFolder} {
		files, err := d.List(folder, "")
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			name, extension, _ := strings.Cut(file, ".")
			traces = append(traces, strings.TrimSuffix(name, "-float"))
			isRecord := folder == recordFolder && extension == "json" && name != Summaries
			if (isRecord || extension == "csv") && !slices.Contains(builtins, name) {
				others = append(others, name)
			}
		}
	}
	slices.Sort(others)
	present := slices.DeleteFunc(slices.Clone(builtins), func(name string) bool { return !slices.Contains(traces, name) })
	return append(present, slices.Compact(others)...), nil
}

// Has reports whether an output is there, as a rerun or not.
func (c *Contents) Has(name string) bool {
	return slices.ContainsFunc(c.Reruns, func(r Record) bool { return r.Name == name }) ||
		slices.ContainsFunc(c.Copies, func(copied Copy) bool { return copied.Name == name })
}

// Require keeps only the named outputs, and counts those that are missing among the copies.
func (c *Contents) Require(names ...string) {
	c.Reruns = slices.DeleteFunc(c.Reruns, func(r Record) bool { return !slices.Contains(names, r.Name) })
	c.Copies = slices.DeleteFunc(c.Copies, func(copied Copy) bool { return !slices.Contains(names, copied.Name) })
	for _, name := range names {
		if !c.Has(name) {
			c.Copies = append(c.Copies, Copy{name, "it is not in the folder"})
		}
	}
}

// Refuse moves to the copies each rerun against which there is an objection.
func (c *Contents) Refuse(objection func(Record) (reason string, stands bool)) {
	var kept []Record
	for _, r := range c.Reruns {
		if reason, stands := objection(r); stands {
			c.Copies = append(c.Copies, Copy{r.Name, reason})
		} else {
			kept = append(kept, r)
		}
	}
	c.Reruns = kept
}

// SummaryFiles lists the files that span all outputs. It fails unless they are as a run left them.
func (d Dir) SummaryFiles() (outdir.Manifest, error) {
	r, err := d.record(Summaries)
	if err != nil {
		return nil, errors.New("they have no provenance file")
	}
	return r.Files, d.Verify(r.Files)
}

// CheckSummaries counts the files that span all outputs among the copies, unless they are as a run left them.
func (c *Contents) CheckSummaries() {
	if _, err := c.SummaryFiles(); err != nil && len(c.Reruns) > 0 {
		c.Copies = append(c.Copies, Copy{"the report and values.tex", err.Error()})
	}
}
