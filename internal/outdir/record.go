// Package outdir writes outputs into a results folder, and remembers how each was made.
package outdir

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"phaselab/internal/fault"
	"phaselab/stages"
)

// recordFormat changes whenever an older reader would misread a record.
const recordFormat = 1

const recordFolder = "provenance"

// summaries names the record of the files that span all outputs. No output may have this name.
const summaries = "_summaries"

// A Dir is the path of a results folder.
type Dir string

// A Run is who made an output, and how.
type Run struct {
	Seed     uint64 `json:"seed"`
	Profile  string `json:"profile"`
	Rough    bool   `json:"rough"`
	Code     string `json:"code"` // fingerprint of all that computes or renders
	Go       string `json:"go"`
	Platform string `json:"platform"`
	Host     string `json:"host"`
}

// Settings names the run for people.
func (r Run) Settings() string { return fmt.Sprintf("seed %d, %s profile", r.Seed, r.Profile) }

// A Record is an output with its provenance. Records are git-ignored, so only a rerun has one.
type Record struct {
	Format int `json:"format"`
	stages.Output
	Run
	Builtin   bool      `json:"builtin"`
	StageKeys []string  `json:"stage_keys"`
	Files     []Written `json:"files"`
	Time      time.Time `json:"time"`
	// Sum is the hash of the rest, but for Time. It shows damage, and whether a rerun changed anything.
	Sum string `json:"sum"`
}

func (r Record) sum() string {
	r.Time, r.Sum = time.Time{}, ""
	text, _ := json.Marshal(r) // Nothing in a record can fail to encode.
	return hash(text)
}

// File returns the path of the record's first file with the given ending.
func (r Record) File(ending string) (string, bool) {
	for _, file := range r.Files {
		if strings.HasSuffix(file.Path, ending) {
			return file.Path, true
		}
	}
	return "", false
}

// Written identifies one file of an output.
type Written struct {
	Path   string `json:"path"` // within the folder, with slashes
	SHA256 string `json:"sha256"`
}

func hash(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// Path returns the place of a file within the folder.
func (d Dir) Path(slashed string) string {
	return filepath.Join(string(d), filepath.FromSlash(slashed))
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
// changed since, in the artifact's order. Every other output in the folder is a Copy.
func (d Dir) Reruns(code, host string) ([]Record, []Copy, error) {
	names, err := d.names()
	if err != nil {
		return nil, nil, err
	}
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
	case r.Code != code:
		return errors.New("made by other code")
	case r.Host != host:
		return errors.New("made on another machine")
	case r.Sum != r.sum():
		return errors.New("its provenance file was changed")
	}
	for _, file := range r.Files {
		if data, err := os.ReadFile(d.Path(file.Path)); err != nil || hash(data) != file.SHA256 {
			return fmt.Errorf("%s was changed or deleted since", file.Path)
		}
	}
	return nil
}

// names lists every output that has a CSV or a record.
func (d Dir) names() ([]string, error) {
	var names []string
	for folder, extension := range map[string]string{"tables": ".csv", "figures": ".csv", recordFolder: ".json"} {
		found, err := d.list(folder, extension)
		if err != nil {
			return nil, err
		}
		names = append(names, found...)
	}
	slices.Sort(names)
	slices.SortStableFunc(names, func(a, b string) int { return stages.Position(a) - stages.Position(b) })
	return slices.Compact(names), nil
}

func (d Dir) list(folder, extension string) ([]string, error) {
	entries, err := os.ReadDir(d.Path(folder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Input("%w", err)
	}
	var names []string
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), extension); ok && !strings.Contains(name, editedMark) && name != summaries {
			names = append(names, name)
		}
	}
	return names, nil
}
