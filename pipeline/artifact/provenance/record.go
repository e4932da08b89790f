// Package provenance remembers how each output in a results folder was made.
package provenance

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"phaselab/internal/atomicfile"
	"phaselab/internal/outdir"
	"phaselab/pipeline/experiment"
)

// recordFormat changes whenever an older reader would misread a record.
const recordFormat = 1

const recordFolder = "provenance"

// summaries names the record of the files that span all outputs. No output may have this name.
const summaries = "_summaries"

// A Dir is a results folder.
type Dir struct{ outdir.Dir }

// In returns the results folder at path.
func In(path string) Dir { return Dir{outdir.Dir(path)} }

// A Run is who made an output, and how.
type Run struct {
	Seed     uint64             `json:"seed"`
	Profile  experiment.Profile `json:"profile"`
	Rough    bool               `json:"rough"`
	Code     string             `json:"code"` // fingerprint of all that computes or renders
	Go       string             `json:"go"`
	Platform string             `json:"platform"`
	Host     string             `json:"host"`
}

// Settings names the run for people.
func (r Run) Settings() string { return fmt.Sprintf("seed %d, %s profile", r.Seed, r.Profile) }

// A Record is an output with its provenance. Records are git-ignored, so only a rerun has one.
type Record struct {
	Format int    `json:"format"`
	Name   string `json:"name"`
	experiment.Result
	Origin
	Run
	Builtin   bool            `json:"builtin"`
	StageKeys []string        `json:"stage_keys"`
	Files     outdir.Manifest `json:"files"`
	Time      time.Time       `json:"time"`
	// Sum is the hash of the rest, but for Time. It shows damage, and whether a rerun changed anything.
	Sum string `json:"sum"`
}

func (r Record) sum() string {
	r.Time, r.Sum = time.Time{}, ""
	text, _ := json.Marshal(r) // Nothing in a record can fail to encode.
	return outdir.Hash(text)
}

func (d Dir) recordPath(name string) string { return d.Path(recordFolder + "/" + name + ".json") }

func (d Dir) record(name string) (Record, error) {
	var r Record
	text, err := os.ReadFile(d.recordPath(name))
	if err != nil {
		return r, err
	}
	if err := json.Unmarshal(text, &r); err != nil || r.Format != recordFormat || r.Name != name {
		return Record{}, errors.New("its provenance file is damaged or of a later format")
	}
	return r, nil
}

// IsRough reports whether an output is known to come from a rough profile.
func (d Dir) IsRough(name string) bool {
	r, _ := d.record(name) // A shipped copy has no record.
	return r.Rough
}

// A Copy is an output that is in the folder but does not count as a rerun.
type Copy struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Reruns returns the outputs that this host computed with this code and that nobody has
// changed since, in order of position. Every other output in the folder is a Copy.
func (d Dir) Reruns(code, host string, position func(name string) int) ([]Record, []Copy, error) {
	names, err := d.names()
	if err != nil {
		return nil, nil, err
	}
	slices.SortStableFunc(names, func(a, b string) int { return position(a) - position(b) })
	var records []Record
	var copies []Copy
	for _, name := range names {
		r, err := d.record(name)
		if err == nil {
			err = d.check(r, code, host)
		}
		switch {
		case errors.Is(err, fs.ErrNotExist):
			copies = append(copies, Copy{name, "a shipped copy"})
		case err != nil:
			copies = append(copies, Copy{name, err.Error()})
		default:
			records = append(records, r)
		}
	}
	return records, copies, nil
}

func (d Dir) check(r Record, code, host string) error {
	switch {
	case r.RenamedTo != "":
		return errors.New("renamed to " + r.RenamedTo)
	case r.Code != code:
		return errors.New("made by other code")
	case r.Host != host:
		return errors.New("made on another machine")
	case r.Sum != r.sum():
		return errors.New("its provenance file was changed")
	}
	return d.Verify(r.Files)
}

// names lists every output that has a CSV or a record.
func (d Dir) names() ([]string, error) {
	var names []string
	for folder, extension := range map[string]string{"tables": ".csv", "figures": ".csv", recordFolder: ".json"} {
		found, err := d.List(folder, extension)
		if err != nil {
			return nil, err
		}
		names = append(names, found...)
	}
	names = slices.DeleteFunc(names, func(name string) bool { return name == summaries })
	slices.Sort(names)
	return slices.Compact(names), nil
}

// Save writes an output's files and then its record, and returns outdir's notes.
func (d Dir) Save(r Record, files []outdir.File) (notes []string, err error) {
	before, _ := d.record(r.Name) // Without a record, no file is known to be ours.
	if notes, err = d.Write(files, before.Files); err != nil {
		return notes, err
	}
	r.Format, r.Files = recordFormat, outdir.ManifestOf(files)
	r.Sum = r.sum()
	if r.Sum == before.Sum && r.Sum == before.sum() {
		return notes, nil
	}
	r.Time = time.Now().UTC().Truncate(time.Second)
	return notes, d.write(r)
}

func (d Dir) write(r Record) error {
	text, err := json.MarshalIndent(r, "", " ")
	if err != nil {
		return err
	}
	return atomicfile.Replace(d.recordPath(r.Name), text)
}

// SaveSummaries is Save for the files that span all outputs, such as the report.
func (d Dir) SaveSummaries(files []outdir.File) (notes []string, err error) {
	return d.Save(Record{Name: summaries}, files)
}
