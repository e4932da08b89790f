// Package fingerprint hashes the source code that a package runs: its own, that of
// its imports within the module, and the versions of the outside modules below them.
// Where some of that code cannot be seen, the hash of the executable stands in for it.
package fingerprint

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"go/version"
	"io/fs"
	"maps"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
)

// The first words of the lines that hold the executable's hash.
const (
	UnseenFolder = "unseen-folder" // a package of the main module that the tree may not hold whole
	UnseenModule = "unseen-module" // a module that was built from a folder, which no version pins
)

// A Tree is a module's source, rooted at its go.mod. It is safe for concurrent use.
type Tree struct {
	source   fs.FS
	embedded embedPatterns
	modules  modules
	program  program

	mu       sync.Mutex
	packages map[string]*sourcePackage
	unseen   bool
}

// New opens the source tree that the running program embeds. Packages are read when first asked for.
func New(source fs.FS, libraries ...Library) (*Tree, error) {
	running := program{release: runtime.Version(), hash: executableHash, libraries: libraries}
	if info, ok := debug.ReadBuildInfo(); ok {
		running.modules = info.Deps
	}
	return newTree(source, running)
}

func newTree(source fs.FS, built program) (*Tree, error) {
	modules, err := readModules(source, built.modules)
	if err != nil {
		return nil, err
	}
	for _, library := range built.libraries {
		if err := modules.pin(library); err != nil {
			return nil, err
		}
	}
	embedded, err := readEmbedPatterns(source)
	if err != nil {
		return nil, err
	}
	return &Tree{source: source, embedded: embedded, modules: modules, program: built, packages: map[string]*sourcePackage{}}, nil
}

// Lines returns the fingerprint of the packages with the given import paths, where "main" is the tree's root.
// It is sorted lines of the forms "code FOLDER HASH", "module PATH VERSION" and "go release VERSION",
// and of [UnseenFolder] or [UnseenModule], a name and the executable's hash.
func (t *Tree) Lines(importPaths ...string) (string, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	lines := lineSet{}
	lines.add("go", "release", withoutPatch(t.program.release))
	lines.add("go", "language", withoutPatch("go"+t.modules.language))
	for _, importPath := range importPaths {
		if err := t.collect(importPath, lines); err != nil {
			return "", err
		}
	}
	return strings.Join(slices.Sorted(maps.Keys(lines)), ""), nil
}

// Sum returns a short hash of the packages' Lines.
func (t *Tree) Sum(importPaths ...string) (string, error) {
	lines, err := t.Lines(importPaths...)
	sum := sha256.Sum256([]byte(lines))
	return fmt.Sprintf("%x", sum[:8]), err
}

// Verbatim hashes the whole tree but its tests, with its comments and data. It says nothing of code that cannot be seen.
func (t *Tree) Verbatim() (string, error) {
	sum := sha256.New()
	err := writeFolder(sum, ".", t.source)
	return fmt.Sprintf("%x", sum.Sum(nil)), err
}

// AllSeen reports whether the executable has stood in for no code so far. The fingerprints then follow from the tree and the build's versions.
func (t *Tree) AllSeen() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return !t.unseen
}

// withoutPatch turns "go1.26.8" into "go1.26". It keeps a development toolchain's name whole.
func withoutPatch(release string) string { return cmp.Or(version.Lang(release), release) }

type lineSet map[string]bool

func lineOf(kind, name, value string) string { return kind + " " + name + " " + value + "\n" }

func (s lineSet) add(kind, name, value string) { s[lineOf(kind, name, value)] = true }

func (t *Tree) collect(importPath string, lines lineSet) error {
	folder, inside := t.modules.folder(importPath)
	if !inside {
		return t.collectModules(importPath, lines)
	}
	pkg, err := t.load(folder)
	if err != nil {
		return fmt.Errorf("fingerprint of %s: %w", importPath, err)
	}
	if pkg.partial || importPath == "main" && pkg.name != "main" {
		if err := t.addUnseen(lines, UnseenFolder, folder); err != nil {
			return err
		}
	}
	if lines[lineOf("code", folder, pkg.hash)] {
		return nil
	}
	lines.add("code", folder, pkg.hash)
	for _, imported := range pkg.imports {
		if err := t.collect(imported, lines); err != nil {
			return err
		}
	}
	return nil
}

func (t *Tree) collectModules(importPath string, lines lineSet) error {
	for _, module := range t.modules.below(importPath) {
		if version := t.modules.version(module, importPath); version != unpinned {
			lines.add("module", module, version)
		} else if err := t.addUnseen(lines, UnseenModule, module); err != nil {
			return err
		}
	}
	return nil
}

func (t *Tree) addUnseen(lines lineSet, kind, name string) error {
	hash, err := t.program.hash()
	if err != nil {
		return fmt.Errorf("the source of %s is not embedded, and the executable cannot stand in for it: %w", name, err)
	}
	lines.add(kind, name, hash)
	t.unseen = true
	return nil
}

func (t *Tree) load(folder string) (*sourcePackage, error) {
	if t.packages[folder] == nil {
		pkg, err := readPackage(t.source, folder, t.embedded)
		if err != nil {
			return nil, err
		}
		t.packages[folder] = pkg
	}
	return t.packages[folder], nil
}
