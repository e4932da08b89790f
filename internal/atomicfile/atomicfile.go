// Package atomicfile writes a file so that no reader ever sees half of it.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/robustio"
)

// TempMark stands between a file's name and the random tail of its temporary copy.
const TempMark = ".tmp-"

// Write replaces the file at path, creating its folder. On failure the old file stays whole.
func Write(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return write(path, data, func(string) {})
}

// write calls prepare on the temporary copy before that takes the file's place.
func write(path string, data []byte, prepare func(temp string)) error {
	temp := path + TempMark + rand.Text()
	err := os.WriteFile(temp, data, 0o666)
	if err == nil {
		prepare(temp)
		err = robustio.Rename(temp, path) // It retries, as Windows refuses while anyone reads the old file.
	}
	if err != nil {
		_ = os.Remove(temp) // The write's error is the one to report.
		if cause := errors.Unwrap(err); cause != nil {
			return &os.PathError{Op: "write", Path: path, Err: cause}
		}
	}
	return err
}

// Replace is Write, and then removes the temporary copies of path that killed writers left.
// It lists the folder, so it suits small ones. If path is a symbolic link, it replaces the file that the link leads to.
func Replace(path string, data []byte) error {
	path = linkTarget(path)
	// A live writer may lose its copy to another's sweep, but only once to each.
	const tries = 16
	err := Write(path, data)
	for try := 1; try < tries && errors.Is(err, fs.ErrNotExist); try++ {
		err = Write(path, data)
	}
	if err != nil {
		return err
	}
	folder := filepath.Dir(path)
	siblings, err := os.ReadDir(folder)
	for _, sibling := range siblings {
		tail, ok := strings.CutPrefix(sibling.Name(), filepath.Base(path)+TempMark)
		if ok && len(tail) == len(rand.Text()) && tail == strings.ToUpper(tail) {
			_ = os.Remove(filepath.Join(folder, sibling.Name())) // Litter is no reason to fail.
		}
	}
	return err
}

// linkTarget follows links to their end, which need not exist.
func linkTarget(path string) string {
	const mostLinks = 40 // as in Linux; more make a loop
	for range mostLinks {
		target, errLink := os.Readlink(path)
		folder, errFolder := filepath.EvalSymlinks(filepath.Dir(path))
		if errLink != nil || errFolder != nil {
			break
		}
		path = target
		if !filepath.IsAbs(target) {
			path = filepath.Join(folder, target)
		}
	}
	return path
}
