package function

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"phaselab/pipeline/reads"
)

// The words of a worker's reports, besides those of a [reads.Use].
const (
	wrote = "wrote"
	// exempt names a folder of temporary files, or of installed libraries, which the witness trial covers.
	exempt = "exempt"
)

// A watcher follows what one worker reads. Once the worker runs code whose reads it cannot report,
// the watcher also counts every file that the function seems to name.
type watcher struct {
	script  Script
	exempt  []string // each ends in a separator
	seen    reads.Log
	guessed reads.Log
	written map[string]bool

	blind bool
	texts map[string]bool // the arguments that have been guessed from
}

func newWatcher(script Script, scratch string) *watcher {
	w := &watcher{script: script, written: map[string]bool{}, texts: map[string]bool{}}
	for _, folder := range []string{scratch, "/proc", "/sys"} {
		w.note(exempt, folder)
	}
	return w
}

func asFolder(path string) string { return filepath.Clean(path) + string(filepath.Separator) }

// note takes in one report.
func (w *watcher) note(word, path string) {
	switch use := reads.Use(word); {
	case word == exempt:
		if !strings.HasPrefix(asFolder(w.script.Folder), asFolder(path)) {
			w.exempt = append(w.exempt, asFolder(path))
		}
	case word == wrote:
		w.written[filepath.Clean(path)] = true
		w.guessed.Remove(reads.Content, filepath.Clean(path))
		w.seen.Remove(reads.Size, filepath.Clean(path))
	case use == reads.Size && w.written[filepath.Clean(path)]: // a log grows as the function runs
	case use == reads.Unseen:
		if !w.blind {
			w.blind = true
			w.seen.Add(use, w.script.Files[0]+" "+path)
			w.guess(w.script.Quoted)
		}
	case w.counts(path):
		w.seen.Add(use, path)
	}
}

// counts leaves out the source files too, which are in the key.
func (w *watcher) counts(path string) bool {
	folder := asFolder(path)
	return !slices.ContainsFunc(w.exempt, func(e string) bool { return strings.HasPrefix(folder, e) }) &&
		!slices.ContainsFunc(w.script.Files, func(file string) bool { return folder == asFolder(filepath.Join(w.script.Folder, file)) })
}

// called makes the context's stage rest on all that the worker has read, in this call or before.
func (w *watcher) called(ctx context.Context, arguments []Argument) {
	for _, a := range arguments {
		if w.blind && a.Kind == Text && !w.texts[a.Text] {
			w.texts[a.Text] = true
			w.guess(append(slices.Clip(w.script.Quoted), a.Text))
		}
	}
	w.seen.Charge(ctx)
	w.guessed.Charge(ctx)
}

func (w *watcher) guess(texts []string) {
	for _, path := range namedFiles(w.script.Folder, texts) {
		if w.counts(path) && !w.written[path] {
			w.guessed.Add(reads.Content, path)
		}
	}
}

// namedFiles lists the files that the texts or their words name. As a name may be put together from parts,
// it adds those that have an ending from the texts, in the working folder or in one from the texts.
func namedFiles(folder string, texts []string) (files []string) {
	folders, endings := map[string]bool{folder: true}, map[string]bool{}
	for _, text := range texts {
		for _, path := range append(strings.Fields(text), text) {
			endings[filepath.Ext(path)] = true
			if !filepath.IsAbs(path) {
				path = filepath.Join(folder, path)
			}
			files = append(files, filepath.Clean(path))
			if path != folder {
				folders[path], folders[filepath.Dir(path)] = true, true
			}
		}
	}
	for folder := range folders {
		entries, _ := os.ReadDir(folder) // Most texts name no folder.
		for _, entry := range entries {
			if ending := filepath.Ext(entry.Name()); ending != "" && endings[ending] {
				files = append(files, filepath.Join(folder, entry.Name()))
			}
		}
	}
	return slices.DeleteFunc(files, func(path string) bool { return reads.StampOf(path) == reads.Stamp{} })
}
