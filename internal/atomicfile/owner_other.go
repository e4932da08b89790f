//go:build !unix

package atomicfile

import (
	"io/fs"
	"os"
	"time"
)

func group(fs.FileInfo) int { return -1 }

// Touch sets a file's times to now.
func Touch(path string) error { return os.Chtimes(path, time.Now(), time.Now()) }
