package fingerprint

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// DepsFile lists, one line for each outside package that the module imports, that
// package and then the modules it is built from: go.mod does not say which needs which.
// A package that it does not list counts as built from every module in go.mod.
const DepsFile = "go.deps"

type modules struct {
	main     string
	language string
	line     map[string]string   // module path -> its line in a fingerprint
	builtOn  map[string][]string // outside package -> module paths
}

func readModules(source fs.FS) (modules, error) {
	text, err := fs.ReadFile(source, "go.mod")
	if err != nil {
		return modules{}, err
	}
	file, err := modfile.Parse("go.mod", text, nil)
	if err != nil {
		return modules{}, err
	}
	if file.Module == nil || file.Go == nil {
		return modules{}, errors.New("go.mod needs a module line and a go line")
	}
	m := modules{main: file.Module.Mod.Path, language: file.Go.Version, line: map[string]string{}, builtOn: map[string][]string{}}
	for _, required := range file.Require {
		version := required.Mod.Version
		for _, replaced := range file.Replace {
			if replaced.Old == required.Mod || replaced.Old.Path == required.Mod.Path && replaced.Old.Version == "" {
				version = required.Mod.Version + "=>" + replaced.New.String()
			}
		}
		m.line[required.Mod.Path] = "module " + required.Mod.Path + " " + version + "\n"
	}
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

// folder returns where a package lies in the tree, if it is the main module's.
func (m modules) folder(importPath string) (string, bool) {
	rest, inside := strings.CutPrefix(importPath+"/", m.main+"/")
	return path.Clean(rest), inside
}

// below returns the lines of the modules that an outside package is built from.
func (m modules) below(importPath string) []string {
	paths, listed := m.builtOn[importPath]
	if !listed && m.provides(importPath) {
		return slices.Collect(maps.Values(m.line))
	}
	lines := make([]string, len(paths))
	for i, p := range paths {
		lines[i] = m.line[p]
	}
	return lines
}

// provides reports whether a required module, and so not the standard library, holds the package.
func (m modules) provides(importPath string) bool {
	for p := importPath; p != "." && p != "/"; p = path.Dir(p) {
		if _, ok := m.line[p]; ok {
			return true
		}
	}
	return false
}
