// Package provenance remembers how each output in a results folder was made.
package provenance

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"phaselab/internal/atomicfile"
	"phaselab/internal/outdir"
	"phaselab/pipeline/experiment"
)

// recordFormat changes whenever an older reader would misread a record.
const recordFormat = 1

const recordFolder = "provenance"

// Summaries names the record of the files that span all outputs. No output may have this name.
const Summaries = "_summaries"

// A Dir is a results folder.
type Dir struct{ outdir.Dir }

// In returns the results folder at path.
func In(path string) Dir { return Dir{outdir.Dir(path)} }

// A Run is how an output was made.
type Run struct {
	Seed     uint64             `json:"seed"`
	Profile  experiment.Profile `json:"profile"`
	Rough    bool               `json:"rough"`
	Code     string             `json:"code"` // fingerprint of all that computes or renders
	Go       string             `json:"go"`
	Platform string             `json:"platform"`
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
	Trials    map[string]int  `json:"trials,omitempty"` // of each stage behind the output, by its short key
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

// RecordPath returns the place of an output's record.
func (d Dir) RecordPath(name string) string { return d.Path(recordFolder + "/" + name + ".json") }

func (d Dir) record(name string) (Record, error) {
	var r Record
	text, err := os.ReadFile(d.RecordPath(name))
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
	r, _ := d.record(name) // The reference run has no record.
	return r.Rough
}

// HoldsBuiltin reports whether the folder has the record of a built-in output of that name.
func (d Dir) HoldsBuiltin(name string) bool {
	r, _ := d.record(name) // One that cannot be read is not known to be built in.
	return r.Builtin
}

// Save writes an output's files, completes its record and writes that. It returns outdir's notes.
func (d Dir) Save(r *Record, files []outdir.File) (notes []string, err error) {
	before, _ := d.record(r.Name) // Without a record, no file is known to be ours.
	return d.save(r, files, before)
}

// SaveOverAnother is Save for a name that may have been another output's. It keeps a copy of each file that it replaces.
func (d Dir) SaveOverAnother(r *Record, files []outdir.File) (notes []string, err error) {
	return d.save(r, files, Record{})
}

func (d Dir) save(r *Record, files []outdir.File, before Record) (notes []string, err error) {
	if notes, err = d.Write(files, before.Files); err != nil {
		return notes, err
	}
	r.Format, r.Files = recordFormat, outdir.ManifestOf(files)
	r.Sum = r.sum()
	if r.Sum == before.Sum && r.Sum == before.sum() {
		return notes, nil
	}
	r.Time = time.Now().UTC().Truncate(time.Second)
	return notes, d.write(*r)
}

func (d Dir) write(r Record) error {
	text, err := json.MarshalIndent(r, "", " ")
	if err != nil {
		return err
	}
	return atomicfile.Replace(d.RecordPath(r.Name), text)
}

// SaveSummaries is Save for the files that span all outputs, such as the report.
func (d Dir) SaveSummaries(files []outdir.File) (notes []string, err error) {
	return d.Save(&Record{Name: Summaries}, files)
}
