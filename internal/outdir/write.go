package outdir

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"phaselab/internal/atomicfile"
)

const editedMark = ".edited-"

// Write puts files in the place of those listed before, and leaves alone what is already right.
// Content that before does not list is kept as NAME.edited-HASH.EXT. Each note tells the user of one such file, or of a deleted one.
func (d Dir) Write(files []File, before Manifest) (notes []string, err error) {
	keep := func(note string, err error) error {
		if note != "" && err == nil {
			notes = append(notes, note)
		}
		return err
	}
	for _, file := range files {
		if err := keep(d.replace(file, before)); err != nil {
			return notes, err
		}
	}
	for _, old := range before {
		if slices.ContainsFunc(files, func(f File) bool { return f.Path == old.Path }) {
			continue
		}
		if err := keep(d.retire(old)); err != nil {
			return notes, err
		}
	}
	return notes, nil
}

func (d Dir) replace(file File, before Manifest) (note string, err error) {
	path := d.Path(file.Path)
	old, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if before.Has(file.Path) {
			note = fmt.Sprintf("restored %s, which was deleted", path)
		}
	case err != nil:
		return "", err
	case bytes.Equal(old, file.Data):
		return "", nil
	case !slices.Contains(before, Entry{file.Path, Hash(old)}):
		kept := editedName(path, Hash(old))
		if err := atomicfile.Replace(kept, old); err != nil {
			return "", err
		}
		note = fmt.Sprintf("replaced %s, which was not made here; the old copy is %s", path, kept)
		if before.Has(file.Path) {
			note = fmt.Sprintf("restored %s, which was edited; the edited copy is %s", path, kept)
		}
	}
	return note, atomicfile.Replace(path, file.Data)
}

// retire removes a file that is no longer an output, or sets it aside if it was edited.
func (d Dir) retire(old Entry) (note string, err error) {
	if !filepath.IsLocal(filepath.FromSlash(old.Path)) {
		return "", nil // The manifest is damaged.
	}
	path := d.Path(old.Path)
	switch hash, err := HashFile(path); {
	case errors.Is(err, fs.ErrNotExist):
		return "", nil
	case err != nil:
		return "", err
	case hash != old.SHA256:
		kept := editedName(path, hash)
		return fmt.Sprintf("%s was edited; that copy is now %s", path, kept), os.Rename(path, kept)
	}
	return "", os.Remove(path)
}

func editedName(path, hash string) string {
	extension := filepath.Ext(path)
	return strings.TrimSuffix(path, extension) + editedMark + hash[:8] + extension
}
