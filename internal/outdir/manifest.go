package outdir

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

// A Manifest lists the files that a run wrote. It is how the next run tells them from the user's.
type Manifest []Entry

// An Entry identifies one file and its content.
type Entry struct {
	Path   string `json:"path"` // within the folder, with slashes
	SHA256 string `json:"sha256"`
}

// ManifestOf lists the files.
func ManifestOf(files []File) Manifest {
	var m Manifest
	for _, file := range files {
		m = append(m, Entry{file.Path, Hash(file.Data)})
	}
	return m
}

// Has reports whether the path is listed, with any content.
func (m Manifest) Has(path string) bool {
	return slices.ContainsFunc(m, func(e Entry) bool { return e.Path == path })
}

// Find returns the first path with the given ending.
func (m Manifest) Find(ending string) (path string, found bool) {
	for _, entry := range m {
		if strings.HasSuffix(entry.Path, ending) {
			return entry.Path, true
		}
	}
	return "", false
}

// Verify names the first listed file that is no longer as it was written.
func (d Dir) Verify(m Manifest) error {
	for _, entry := range m {
		if hash, err := HashFile(d.Path(entry.Path)); err != nil || hash != entry.SHA256 {
			return fmt.Errorf("%s was changed or deleted since", entry.Path)
		}
	}
	return nil
}

// Hash returns the SHA-256 of data, in hexadecimal.
func Hash(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// HashFile is Hash for the contents of a file.
func HashFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}
