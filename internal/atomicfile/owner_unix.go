//go:build unix

package atomicfile

import (
	"io/fs"
	"syscall"

	"golang.org/x/sys/unix"
)

func group(info fs.FileInfo) int {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return int(stat.Gid)
	}
	return -1
}

// Touch sets a file's times to now. Anyone who may write the file can, whereas os.Chtimes needs its owner.
func Touch(path string) error { return unix.Utimes(path, nil) }
