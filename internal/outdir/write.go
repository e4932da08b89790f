package outdir

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"phaselab/internal/atomicfile"
)

const editedMark = ".edited-"

// A File is the content of one file of an output.
type File struct {
	Path string // within the folder, with slashes
	Data []byte
}

// Save writes an output's files and then its record, and returns a line for each file that it had to restore.
// It leaves alone what is already right, and never loses a file that it did not write.
func (d Dir) Save(r Record, files []File) (restored []string, err error) {
	before, _ := d.record(r.Name) // Without a record, no file is known to be ours.
	r.Format, r.Files = recordFormat, nil
	for _, file := range files {
		line, err := d.write(file, before.Files)
		if err != nil {
			return restored, err
		}
		if line != "" {
			restored = append(restored, line)
		}
		r.Files = append(r.Files, Written{file.Path, hash(file.Data)})
	}
	for _, old := range before.Files {
		if !slices.ContainsFunc(files, func(f File) bool { return f.Path == old.Path }) {
			if err := d.retire(old); err != nil {
				return restored, err
			}
		}
	}
	if r.Sum = r.sum(); r.Sum == before.Sum && r.Sum == before.sum() {
		return restored, nil
	}
	r.Time = time.Now().UTC().Truncate(time.Second)
	text, err := json.MarshalIndent(r, "", " ")
	if err != nil {
		return restored, err
	}
	return restored, atomicfile.Replace(d.recordPath(r.Name), text)
}

func (d Dir) write(file File, ours []Written) (line string, err error) {
	path := d.Path(file.Path)
	recorded := slices.ContainsFunc(ours, func(w Written) bool { return w.Path == file.Path })
	old, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if recorded {
			line = fmt.Sprintf("restored %s, which was deleted", path)
		}
	case err != nil:
		return "", err
	case bytes.Equal(old, file.Data):
		return "", nil
	case !slices.Contains(ours, Written{file.Path, hash(old)}):
		kept := EditedName(path, hash(old))
		if err := atomicfile.Replace(kept, old); err != nil {
			return "", err
		}
		line = fmt.Sprintf("restored %s, which was edited; the edited copy is %s", path, kept)
		if !recorded {
			line = fmt.Sprintf("replaced %s, which was not made here; the old copy is %s", path, kept)
		}
	}
	return line, atomicfile.Replace(path, file.Data)
}

// EditedName is where to keep a file that is about to be replaced, given the hash of its content.
func EditedName(path, hash string) string {
	extension := filepath.Ext(path)
	return strings.TrimSuffix(path, extension) + editedMark + hash[:8] + extension
}

// retire removes a file that an output no longer has, or sets it aside if it was edited.
func (d Dir) retire(file Written) error {
	if !filepath.IsLocal(filepath.FromSlash(file.Path)) {
		return nil // The record is damaged.
	}
	path := d.Path(file.Path)
	switch data, err := os.ReadFile(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case hash(data) != file.SHA256:
		return os.Rename(path, EditedName(path, hash(data)))
	}
	return os.Remove(path)
}

// SaveSummaries is Save for the files that span all outputs, such as the report.
func (d Dir) SaveSummaries(files []File) (restored []string, err error) {
	var r Record
	r.Name = summaries
	return d.Save(r, files)
}

// ReadAll returns the contents of the files in a folder that have the extension, in order of name and without edited copies.
func (d Dir) ReadAll(folder, extension string) ([][]byte, error) {
	names, err := d.list(folder, extension)
	contents := make([][]byte, len(names))
	for i := 0; i < len(names) && err == nil; i++ {
		contents[i], err = os.ReadFile(d.Path(folder + "/" + names[i] + extension))
	}
	return contents, err
}
