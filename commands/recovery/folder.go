package recovery

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"phaselab/internal/atomicfile"
	"phaselab/internal/fault"
	"phaselab/internal/outdir"
)

// A Folder is where a command writes a fixed set of files, among the user's own.
// A hidden list of hashes there says which files the command wrote last.
type Folder struct {
	Path    string
	Command string
	Names   []string // every file that the command may write
	Inputs  []string // paths that must survive
}

func (f Folder) listPath() string { return filepath.Join(f.Path, ".phaselab-"+f.Command) }

func listLine(hash, name string) string { return hash + "  " + name }

// written returns the lines of the list. Without one, no file is known to be ours.
func (f Folder) written() []string {
	list, _ := os.ReadFile(f.listPath())
	return strings.Split(string(list), "\n")
}

// Check refuses a folder in which an output would replace an input, or a file that the command did not write.
func (f Folder) Check() error {
	written := f.written()
	for _, name := range f.Names {
		path := filepath.Join(f.Path, name)
		info, err := os.Lstat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return fault.Input("%w", err)
		case slices.ContainsFunc(f.Inputs, func(input string) bool { return sameFile(input, path) }):
			return fault.Input("%s is an input, and would be overwritten: choose another folder with --out", path)
		case !info.Mode().IsRegular() || !slices.ContainsFunc(written, func(line string) bool { return strings.HasSuffix(line, listLine("", name)) }):
			return fault.Input("%s was not written by phaselab %s, and is in the way: move it, or choose another folder with --out", path, f.Command)
		}
	}
	return nil
}

// Replace removes the command's earlier files and writes the new ones.
// An earlier file that was edited is renamed instead; the result has a line for each.
func (f Folder) Replace(files []outdir.File) (renamed []string, err error) {
	if err := f.Check(); err != nil {
		return nil, err
	}
	written := f.written()
	for _, name := range f.Names {
		path := filepath.Join(f.Path, name)
		hash, err := hashFile(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			continue
		case err != nil:
		case slices.Contains(written, listLine(hash, name)):
			err = os.Remove(path)
		default:
			edited := outdir.EditedName(path, hash)
			renamed = append(renamed, fmt.Sprintf("%s was edited; that copy is now %s", path, edited))
			err = os.Rename(path, edited)
		}
		if err != nil {
			return renamed, err
		}
	}
	// The list goes first, so that an interrupted run leaves nothing that the next would refuse.
	var list []byte
	for _, file := range files {
		list = fmt.Appendln(list, listLine(fmt.Sprintf("%x", sha256.Sum256(file.Data)), file.Path))
	}
	err = atomicfile.Write(f.listPath(), list)
	for i := 0; i < len(files) && err == nil; i++ {
		err = atomicfile.Write(filepath.Join(f.Path, files[i].Path), files[i].Data)
	}
	return renamed, err
}

func hashFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}
