package fingerprint

import (
	"crypto/sha256"
	"fmt"
	"hash"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// A Library is a module that embeds its own source. When a program takes it from a local folder,
// the hash of that source serves as its version, and the executable need not stand in for it.
type Library struct {
	Module string
	// Folders holds top-level folders whole, by name. They import no others of the module.
	// Each is a variable named LibrarySource, which no stage may read.
	Folders map[string]fs.FS
}

// SourceVersion starts the version of a Library that is known by its source.
const SourceVersion = "source-"

const libraryVariable = "LibrarySource"

// holds reports whether a package lies in one of the library's folders.
func (l Library) holds(importPath string) bool {
	rest, inside := strings.CutPrefix(importPath, l.Module+"/")
	top, _, _ := strings.Cut(rest, "/")
	return inside && l.Folders[top] != nil
}

func (l Library) version() (string, error) {
	sum := sha256.New()
	for _, top := range slices.Sorted(maps.Keys(l.Folders)) {
		if err := writeFolder(sum, top, l.Folders[top]); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%s%x", SourceVersion, sum.Sum(nil)[:hashBytes]), nil
}

// writeFolder hashes every file but the tests, byte for byte.
func writeFolder(sum hash.Hash, top string, folder fs.FS) error {
	return fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || isTest(name) {
			return err
		}
		content, err := fs.ReadFile(folder, name)
		writeFile(sum, path.Join(top, name), content)
		return err
	})
}
