package artifact

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"phaselab/internal/fault"
	"phaselab/internal/outdir"
	"phaselab/pipeline/artifact/provenance"
	"phaselab/pipeline/experiment"
)

// checkOwners refuses a job that would replace an output which something else has made.
func (a *App) checkOwners(j *job) error {
	for _, p := range j.outputs {
		if err := a.checkOwner(j, p); err != nil {
			return err
		}
	}
	return nil
}

func (a *App) checkOwner(j *job, p *pending) error {
	record := p.dir.RecordPath(p.Name)
	if p.experiment == nil {
		if origin, _ := p.dir.Origin(p.Name); origin.FileSum != "" {
			return fault.Input("%s holds an output named %s that was made from %s: choose another --out, or delete %s to replace it",
				p.dir, p.Name, cmp.Or(shown(p.dir.FileOf(origin)), "an experiment file"), record)
		}
		return nil
	}
	const remedy = `give this file another name = "...", or choose another --out`
	if a.Out != "" && a.isBuiltinName(p.Name) && (len(j.Targets) > 0 || a.isPapersFolder(p.dir)) {
		return fault.Input("%s: %s is the name of a built-in output, and %s is a folder of those: %s", p.path, p.Name, p.dir, remedy)
	}
	switch rival := recordedRival(p.dir, p.Name, p.FileSum, p.path); rival {
	case "":
		return nil
	case anotherOutput:
		return fault.Input("%s: %s holds another output named %s: %s", p.path, p.dir, p.Name, remedy)
	default:
		return fault.Input("%s: %s holds an output named %s that was made from %s: %s, or delete %s to replace it",
			p.path, p.dir, p.Name, shown(rival), remedy, record)
	}
}

// shown spells a path from the working folder.
func shown(path string) string {
	if path == "" {
		return ""
	}
	return outdir.Dir(".").Reach(path)
}

// isBuiltinName ignores case, as some file systems do.
func (a *App) isBuiltinName(name string) bool {
	return slices.ContainsFunc(a.builtinNames(), func(builtin string) bool { return strings.EqualFold(builtin, name) })
}

// isPapersFolder reports whether a reader would take the folder's outputs for the papers' own.
func (a *App) isPapersFolder(dir provenance.Dir) bool {
	return dir.Reach(resultsFolder) == "." || slices.ContainsFunc(a.builtinNames(), dir.HoldsBuiltin)
}

// mayBeAnothers reports whether the folder's output of this name came from a file that is not known to be this one, or its equal.
func (p *pending) mayBeAnothers() bool {
	origin, recorded := p.dir.Origin(p.Name)
	equal := origin.FileSum == p.FileSum && origin.FunctionSum == p.FunctionSum
	return recorded && !equal && !outdir.SameFile(p.dir.FileOf(origin), p.path)
}

// anotherOutput stands for a rival whose file is not known.
const anotherOutput = "another output"

// recordedRival returns the file, other than that at path, whose results the folder holds under the name, or "". Sum is the hash of the text at path.
func recordedRival(dir provenance.Dir, name, sum, path string) string {
	origin, recorded := dir.Origin(name)
	owner, sameText := dir.FileOf(origin), origin.FileSum == sum
	switch {
	case !recorded || outdir.SameFile(owner, path):
		return ""
	case origin.FileSum == "":
		return anotherOutput
	case owner == "": // The first release recorded only the file's text, which may have been edited since.
		if sameText {
			return ""
		}
		return findFile(origin.FileSum, ".", filepath.Dir(path))
	case !exists(owner) && (sameText || filepath.Base(owner) == filepath.Base(path)): // It was moved or renamed.
		return ""
	}
	return owner
}

// findFile looks below the folders for an experiment file with the given hash.
func findFile(sum string, folders ...string) (found string) {
	const mostEntries = 50_000 // so that a run in a home folder stays quick
	for _, folder := range folders {
		seen := 0
		_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error { // What cannot be read is passed over.
			if err == nil && entry.Type().IsRegular() && strings.EqualFold(filepath.Ext(path), ".toml") && textSum(path) == sum {
				found = path
			}
			seen++
			if found != "" || seen > mostEntries {
				return fs.SkipAll
			}
			return nil
		})
	}
	return found
}

func textSum(path string) string {
	data, _ := os.ReadFile(path)
	text, _ := experiment.Decode(data) // An unreadable file matches nothing.
	return outdir.Hash(text)
}
