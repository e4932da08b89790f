// Package atomicfile writes a file so that no reader ever sees half of it.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
)

// TempMark stands between a file's name and the random tail of its temporary copy.
const TempMark = ".tmp-"

// Write replaces the file at path, creating its folder. On failure the old file stays whole.
func Write(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	temp := path + TempMark + rand.Text()
	err := os.WriteFile(temp, data, 0o666)
	if err == nil {
		err = os.Rename(temp, path)
	}
	if err != nil {
		_ = os.Remove(temp) // The write's error is the one to report.
		if cause := errors.Unwrap(err); cause != nil {
			return &os.PathError{Op: "write", Path: path, Err: cause}
		}
	}
	return err
}
