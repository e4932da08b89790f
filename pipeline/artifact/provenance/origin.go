package provenance

import (
	"encoding/json"
	"os"
	"path/filepath"

	"phaselab/pipeline/reads"
)

// An Origin ties an output to the user's experiment file that it was made from.
type Origin struct {
	FileSum  string `json:"file_sum,omitempty"` // of the file's text
	Expected string `json:"expected,omitempty"` // the absolute path of its expected numbers, if it has any
	// FunctionSum is a hash of the source files of its functions, if it has any.
	FunctionSum string `json:"function_sum,omitempty"`
	// Reads are the other files that its functions read.
	Reads []reads.File `json:"reads,omitempty"`
	// File is the file's path from the results folder, with slashes. The first release did not record it.
	File string `json:"file,omitempty"`
	// RenamedTo is set once the same file has made an output of another name.
	RenamedTo string `json:"renamed_to,omitempty"`
}

// Origin returns that of an output, and whether it has a record.
func (d Dir) Origin(name string) (Origin, bool) {
	var origin Origin
	text, err := os.ReadFile(d.RecordPath(name))
	if err == nil {
		err = json.Unmarshal(text, &origin)
	}
	return origin, err == nil
}

// Home is the folder as the keeper of its records' Reads.
func (d Dir) Home() reads.Home { return reads.HomeAt(d.String()) }

// FileOf returns the path of an origin's file, or "" if it is not known.
func (d Dir) FileOf(origin Origin) string {
	if origin.File == "" {
		return ""
	}
	return d.Follow(filepath.FromSlash(origin.File))
}

// MarkRenamed notes in the records of users' outputs that they are now called name, if same says so. It returns their old names.
func (d Dir) MarkRenamed(name string, same func(oldName string, origin Origin) bool) (renamed []string, err error) {
	names, err := d.List(recordFolder, ".json")
	if err != nil {
		return nil, err
	}
	for _, old := range names {
		r, err := d.record(old)
		if err != nil || old == name || r.FileSum == "" || r.RenamedTo != "" || !same(old, r.Origin) {
			continue
		}
		r.RenamedTo, renamed = name, append(renamed, old)
		if err := d.write(r); err != nil {
			return renamed, err
		}
	}
	return renamed, nil
}
