package outdir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"phaselab/internal/atomicfile"
	"phaselab/internal/fault"
)

// A Shared folder is where a command writes a fixed set of files, among the user's own.
// Its manifest is a hidden file there, in the format of sha256sum.
type Shared struct {
	Dir     Dir
	Command string
	Names   []string // every file that the command may write
	Inputs  []string // paths that must survive
}

func (s Shared) manifestPath() string { return s.Dir.Path(".phaselab-" + s.Command) }

func (s Shared) manifest() Manifest {
	text, _ := os.ReadFile(s.manifestPath()) // Without it, no file is known to be ours.
	var m Manifest
	for line := range strings.SplitSeq(string(text), "\n") {
		if hash, name, _ := strings.Cut(line, "  "); slices.Contains(s.Names, name) {
			m = append(m, Entry{name, hash})
		}
	}
	return m
}

// Check refuses a folder in which an output would replace an input, or a file that the command did not write.
func (s Shared) Check() error {
	before := s.manifest()
	for _, name := range s.Names {
		path := s.Dir.Path(name)
		info, err := os.Lstat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return fault.Input("%w", err)
		case slices.ContainsFunc(s.Inputs, func(input string) bool { return SameFile(input, path) }):
			return fault.Input("%s is an input, and would be overwritten: choose another folder with --out", path)
		case !info.Mode().IsRegular() || !before.Has(name):
			return fault.Input("%s was not written by phaselab %s, and is in the way: move it, or choose another folder with --out", path, s.Command)
		}
	}
	return nil
}

// Replace checks the folder, and then is Dir.Write. It retires the earlier files first and lists the new ones
// before it writes them, so an interrupted run leaves no mixture of two runs, and nothing that the next would refuse.
func (s Shared) Replace(files []File) (notes []string, err error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	if notes, err = s.Dir.Write(nil, s.manifest()); err != nil {
		return notes, err
	}
	var text []byte
	for _, entry := range ManifestOf(files) {
		text = fmt.Appendf(text, "%s  %s\n", entry.SHA256, entry.Path)
	}
	if err := atomicfile.Write(s.manifestPath(), text); err != nil {
		return notes, err
	}
	more, err := s.Dir.Write(files, nil)
	return append(notes, more...), err
}

// SameFile reports whether two paths lead to one existing file.
func SameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
