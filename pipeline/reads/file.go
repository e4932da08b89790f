// Package reads tracks the files that a stage reads as it runs. No key can hold them, as they are not known beforehand,
// so they are kept with its result, which counts only while they are as they were.
package reads

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"phaselab/internal/outdir"
)

// A Use is what a stage took from a path.
type Use string

// The uses.
const (
	Content  Use = "read"
	Listing  Use = "listed"
	Presence Use = "sought"
	Size     Use = "sized"
	// Unseen has no path. It stands for reads that could not be watched, and its Path says whose.
	Unseen Use = "unseen"
)

// A File is a path as a stage found it.
type File struct {
	Use  Use    `json:"use"`
	Path string `json:"path"`          // absolute
	Way  string `json:"way,omitempty"` // from the folder that keeps this, with slashes
	Sum  string `json:"sum,omitempty"`
}

// The sums that are no hashes.
const (
	absent     = "absent"
	present    = "present"
	unreadable = "unreadable"
	unsettled  = "changed while in use" // which no file ever matches
)

// A Stamp changes whenever a file is written, and is far cheaper than its hash.
type Stamp struct{ size, modified int64 }

// StampOf returns the zero Stamp for anything but a regular file.
func StampOf(path string) Stamp {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return Stamp{}
	}
	return Stamp{info.Size(), info.ModTime().UnixNano()}
}

type version struct {
	path  string
	stamp Stamp
}

// hashes lets a process hash a large file once, however many results rest on it.
var hashes = struct {
	sync.Mutex
	of map[version]string
}{of: map[version]string{}}

func hash(v version) string {
	hashes.Lock()
	defer hashes.Unlock()
	if hashes.of[v] == "" {
		sum, err := outdir.HashFile(v.path)
		if err != nil {
			return unreadable
		}
		hashes.of[v] = sum
	}
	return hashes.of[v]
}

func sum(use Use, path string) string {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return absent
	case use == Content && info.Mode().IsRegular():
		return hash(version{path, StampOf(path)})
	case use == Size && info.Mode().IsRegular():
		return fmt.Sprintf("%d bytes", info.Size())
	case use == Listing && info.IsDir():
		names, err := fs.Glob(os.DirFS(path), "*")
		if err != nil {
			return unreadable
		}
		return outdir.Hash(fmt.Appendf(nil, "%q", names))
	}
	return present
}

// A Home is a folder that keeps lists of files, and that may move together with them.
type Home string

// HomeAt returns the one at a path, which need not exist yet.
func HomeAt(dir string) Home { return Home(outdir.Dir(dir).Follow(".")) }

// Keep returns the files with their ways from the folder, sorted and each once.
// Links stay in the ways, so one that is pointed elsewhere is a change.
func (h Home) Keep(files []File) []File {
	files = slices.Clone(files)
	for i, f := range files {
		if way, err := filepath.Rel(string(h), f.Path); err == nil && f.Use != Unseen && !h.leavesBehind(f.Path) {
			files[i].Way = filepath.ToSlash(way)
		}
	}
	slices.SortFunc(files, func(a, b File) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Use, b.Use), cmp.Compare(a.Sum, b.Sum))
	})
	return slices.Compact(files)
}

// leavesBehind reports whether a path is one of the system's, such as a time zone's, which no move of a project takes along.
func (h Home) leavesBehind(path string) bool {
	return slices.ContainsFunc([]string{"/dev/", "/etc/", "/usr/"}, func(system string) bool {
		return strings.HasPrefix(path, system) && !strings.HasPrefix(string(h), system)
	})
}

// Locate returns a kept file at the place where it lies now.
func (h Home) Locate(f File) File {
	if f.Way != "" {
		f.Path, f.Way = filepath.Join(string(h), filepath.FromSlash(f.Way)), ""
	}
	return f
}

// Changed is the error of a file that is no longer as it was found.
type Changed struct{ Path string }

func (c Changed) Error() string { return outdir.Dir(".").Reach(c.Path) + " changed" }

// Check returns [Changed] unless all the kept files are as they were found.
func (h Home) Check(files []File) error {
	for _, f := range files {
		if f.Use == Unseen {
			continue
		}
		now := h.Locate(f).Path
		if sum(f.Use, now) != f.Sum {
			return Changed{now}
		}
		// In a copy of a project, the stage may still name the original by its absolute path.
		if now != f.Path && !slices.Contains([]string{f.Sum, absent}, sum(f.Use, f.Path)) {
			return Changed{f.Path}
		}
	}
	return nil
}
