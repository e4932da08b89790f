package fingerprint

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"

	"phaselab/internal/outdir"
)

// A program is what an executable knows about its own build.
type program struct {
	release   string // of Go
	modules   []*debug.Module
	libraries []Library
	hash      func() (string, error)
}

var executableHash = sync.OnceValues(func() (string, error) {
	path, err := os.Executable()
	if runtime.GOOS == "linux" {
		path, err = "/proc/self/exe", nil // This is the file that runs, even after a new build has taken its name.
	}
	if err != nil {
		return "", err
	}
	return outdir.HashFile(path)
})
