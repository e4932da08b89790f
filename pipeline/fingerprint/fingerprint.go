// Package fingerprint hashes the source code that a package runs: its own, that of
// its imports within the module, and the versions of the outside modules below them.
package fingerprint

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// A Tree is a module's source, rooted at its go.mod. It is safe for concurrent use.
type Tree struct {
	source  fs.FS
	modules modules

	mu       sync.Mutex
	packages map[string]*sourcePackage
	lines    map[string]string
}

// New opens a source tree. Packages are read when first asked for.
func New(source fs.FS) (*Tree, error) {
	modules, err := readModules(source)
	if err != nil {
		return nil, err
	}
	return &Tree{source: source, modules: modules, packages: map[string]*sourcePackage{}, lines: map[string]string{}}, nil
}

// Lines returns the fingerprint of the package with the given import path, as
// sorted lines of the forms "code FOLDER HASH", "module PATH VERSION" and "go release VERSION".
func (t *Tree) Lines(importPath string) (string, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if lines, ok := t.lines[importPath]; ok {
		return lines, nil
	}
	if _, ok := t.modules.folder(importPath); !ok {
		return "", fmt.Errorf("package %s is outside module %s, so its code has no fingerprint", importPath, t.modules.main)
	}
	set := map[string]bool{
		"go release " + runtime.Version() + "\n":   true,
		"go language " + t.modules.language + "\n": true,
	}
	if err := t.collect(importPath, set); err != nil {
		return "", err
	}
	t.lines[importPath] = strings.Join(slices.Sorted(maps.Keys(set)), "")
	return t.lines[importPath], nil
}

// Sum returns a short hash of the package's Lines.
func (t *Tree) Sum(importPath string) (string, error) {
	lines, err := t.Lines(importPath)
	sum := sha256.Sum256([]byte(lines))
	return fmt.Sprintf("%x", sum[:8]), err
}

func (t *Tree) collect(importPath string, set map[string]bool) error {
	folder, inside := t.modules.folder(importPath)
	if !inside {
		for _, line := range t.modules.below(importPath) {
			set[line] = true
		}
		return nil
	}
	pkg := t.packages[folder]
	if pkg == nil {
		var err error
		if pkg, err = readPackage(t.source, folder); err != nil {
			return fmt.Errorf("fingerprint of %s: %w", importPath, err)
		}
		t.packages[folder] = pkg
	}
	line := fmt.Sprintf("code %s %x\n", folder, pkg.hash[:16])
	if set[line] {
		return nil
	}
	set[line] = true
	for _, imported := range pkg.imports {
		if err := t.collect(imported, set); err != nil {
			return err
		}
	}
	return nil
}
