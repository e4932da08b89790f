package artifact

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"phaselab/internal/outdir"
	"phaselab/pipeline/artifact/provenance"
	"phaselab/pipeline/experiment"
)

// outDir gives each profile and seed, and each user's experiment, a folder of its own.
func (a *App) outDir(name string) provenance.Dir {
	if a.profile != experiment.Default || a.Seed != experiment.DefaultSeed {
		name = strings.TrimPrefix(fmt.Sprintf("%s-%s-seed%d", name, a.profile, a.Seed), "-")
	}
	switch {
	case a.Out != "":
		return provenance.In(a.Out)
	case name == "":
		return provenance.In(resultsFolder)
	}
	return provenance.In(filepath.Join(resultsFolder, "runs", name))
}

// placeFiles chooses where each experiment file's output goes, and under what name, so that none replaces another's.
// A run's outputs share its first file's folder. One whose name is taken there goes in a folder of its own.
func (a *App) placeFiles(files []experimentFile) error {
	for i := range files {
		file, earlier := &files[i], files[:i]
		e, err := a.catalog.Parse(file.Path, file.Text)
		if err != nil {
			return err
		}
		rivalIn := func(dir provenance.Dir) string {
			k := slices.IndexFunc(earlier, func(f experimentFile) bool { return f.Dir == dir.String() && strings.EqualFold(f.Name, e.Name) })
			if k >= 0 {
				return earlier[k].Path
			}
			return recordedRival(dir, e.Name, outdir.Hash(e.Text()), file.Path)
		}
		tagged := e.Name + "-" + pathTag(file.Path)
		usual, own := a.outDir(e.Name), a.outDir(tagged)
		file.Name = e.Name
		switch {
		case a.Out != "": // The user chose the folder, and a name that they can see is theirs to keep apart: see checkOwners.
			file.Dir = usual.String()
			if rival := rivalIn(usual); e.NameLacksLetters() && rival != "" && filepath.Base(rival) != filepath.Base(file.Path) {
				file.Name = tagged
				a.Logf("%s has the same name as another experiment, so its results are named %s", file.Path, file.Name)
			}
		case i > 0 && rivalIn(provenance.In(files[0].Dir)) == "":
			file.Dir = files[0].Dir
		case !exists(own.String()) && rivalIn(usual) == "":
			file.Dir = usual.String()
		default:
			file.Dir = own.String()
			a.Logf("%s has the same name as another experiment, so its results are in %s", file.Path, file.Dir)
		}
	}
	return nil
}

// pathTag tells files apart by where they lie, as seen from the working folder, so that it survives a move of the whole project.
func pathTag(path string) string {
	const digits = 6
	return outdir.Hash([]byte(outdir.Dir(".").Reach(path)))[:digits]
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// markRenamed finds the outputs that an experiment made in its folder under other names. Their macros leave values.tex.
func (a *App) markRenamed(p *pending) error {
	renamed, err := p.dir.MarkRenamed(p.Name, func(name string, origin provenance.Origin) bool {
		file := p.dir.FileOf(origin)
		if file == "" { // The first release recorded only the text, in which the name may stand.
			formerText := strings.Replace(string(p.experiment.Text()), `"`+p.Name+`"`, `"`+name+`"`, 1)
			namesake := filepath.Join(filepath.Dir(p.path), name+".toml")
			return origin.FileSum == outdir.Hash([]byte(formerText)) && (!exists(namesake) || outdir.SameFile(namesake, p.path))
		}
		return outdir.SameFile(file, p.path) || !exists(file) && origin.FileSum == p.FileSum
	})
	for _, name := range renamed {
		a.Logf("%s is now %s, so values.tex no longer defines the old name; its other files stay in %s", name, p.Name, p.dir)
	}
	return err
}
