package fingerprint

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

// DepsFile lists, one line for each outside package that the module imports, that
// package and then the modules it is built from: go.mod does not say which needs which.
// A package that it does not list counts as built from every module.
const DepsFile = "go.deps"

// unpinned is the version of a module whose code can change while its version does not.
const unpinned = ""

type modules struct {
	main     string
	language string
	versions map[string]string   // by path, of every outside module
	builtOn  map[string][]string // outside package -> module paths
	pinned   map[string]Library  // by path, the modules whose versions are hashes of their source
}

// readModules takes versions from the build, which knows of go.work and vendor/.
// Those that the build lacks, as it does another system's modules, come from go.mod.
func readModules(source fs.FS, built []*debug.Module) (modules, error) {
	text, err := fs.ReadFile(source, "go.mod")
	if err != nil {
		return modules{}, errors.New("go.mod is not in the embedded source: add it to the go:embed line")
	}
	file, err := modfile.Parse("go.mod", text, nil)
	if err != nil {
		return modules{}, err
	}
	if file.Module == nil || file.Go == nil {
		return modules{}, errors.New("go.mod needs a module line and a go line")
	}
	m := modules{main: file.Module.Mod.Path, language: file.Go.Version, versions: map[string]string{}, builtOn: map[string][]string{}, pinned: map[string]Library{}}
	for _, required := range file.Require {
		m.versions[required.Mod.Path] = requiredVersion(required.Mod, file.Replace)
	}
	for _, dependency := range built {
		m.versions[dependency.Path] = builtVersion(dependency)
	}
	delete(m.versions, m.main)
	deps, err := fs.ReadFile(source, DepsFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return modules{}, err
	}
	for line := range strings.Lines(string(deps)) {
		if words := strings.Fields(line); len(words) > 1 {
			m.builtOn[words[0]] = words[1:]
		}
	}
	return m, nil
}

func requiredVersion(required module.Version, replacements []*modfile.Replace) string {
	for _, old := range []module.Version{required, {Path: required.Path}} {
		i := slices.IndexFunc(replacements, func(r *modfile.Replace) bool { return r.Old == old })
		if i < 0 {
			continue
		}
		if replacements[i].New.Version == "" {
			return unpinned
		}
		return required.Version + "=>" + replacements[i].New.String()
	}
	return required.Version
}

// builtVersion trusts a version only if the go command recorded a checksum with it,
// which it does not for a replacement by a folder, a workspace or vendor/.
func builtVersion(m *debug.Module) string {
	switch {
	case cmp.Or(m.Replace, m).Sum == "":
		return unpinned
	case m.Replace != nil:
		return m.Version + "=>" + m.Replace.Path + "@" + m.Replace.Version
	}
	return m.Version
}

// pin gives a library that was built from a folder the hash of its source for a version.
func (m modules) pin(library Library) (err error) {
	if version, required := m.versions[library.Module]; required && version == unpinned {
		m.pinned[library.Module] = library
		m.versions[library.Module], err = library.version()
	}
	return err
}

// version returns that of a module below an outside package. A library pins only the packages whose source it holds.
func (m modules) version(module, importPath string) string {
	if library, ok := m.pinned[module]; ok && m.provider(importPath) == module && !library.holds(importPath) {
		return unpinned
	}
	return m.versions[module]
}

// provider returns the module with the longest path that could hold a package, or "" for the standard library.
func (m modules) provider(importPath string) string {
	for p := importPath; p != "." && p != "/"; p = path.Dir(p) {
		if _, outside := m.versions[p]; outside || p == m.main {
			return p
		}
	}
	return ""
}

// folder returns where a package lies in the tree, if it is the main module's.
func (m modules) folder(importPath string) (folder string, inside bool) {
	if importPath == "main" {
		return ".", true
	}
	return path.Clean("." + strings.TrimPrefix(importPath, m.main)), m.provider(importPath) == m.main
}

// below returns the modules that an outside package is built from.
func (m modules) below(importPath string) []string {
	provider := m.provider(importPath)
	if provider == "" {
		return nil
	}
	if paths, listed := m.builtOn[importPath]; listed {
		return append(slices.Clone(paths), provider)
	}
	return slices.Collect(maps.Keys(m.versions))
}
