package fingerprint

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// embedPatterns are the patterns of the go:embed lines that made a tree. They prove which folders it holds whole.
//
// A folder embedded by its name silently loses its symbolic links, and a list of files can miss one.
// A pattern such as "mine/*.go" does neither: the go command embeds every match, or refuses to build.
type embedPatterns []string

func readEmbedPatterns(source fs.FS) (embedPatterns, error) {
	names, err := fs.Glob(source, "*.go")
	if err != nil {
		return nil, err
	}
	for _, name := range slices.DeleteFunc(names, isTest) {
		text, err := fs.ReadFile(source, name)
		if err != nil {
			return nil, err
		}
		for _, variable := range scanGo(text).embeds {
			if variable.holdsModule() {
				return variable.patterns, nil
			}
		}
	}
	return nil, nil
}

// takeEvery reports whether a pattern matches every file in the folder whose name has the given ending.
func (e embedPatterns) takeEvery(folder, ending string) bool {
	return slices.ContainsFunc(e, func(pattern string) bool {
		pattern = withoutAll(pattern)
		inFolder, _ := path.Match(path.Dir(pattern), folder) // The go command has checked the pattern.
		name := path.Base(pattern)
		// A folder's pattern must not match the root: "*/*.go" takes no main.go.
		return inFolder && (folder != "." || pattern == name) && (name == "*" || name == "*"+ending)
	})
}

// include reports whether the tree holds all that one of a package's own go:embed patterns matches.
func (e embedPatterns) include(source fs.FS, folder, pattern string) bool {
	inTree := path.Join(folder, withoutAll(pattern))
	if info, err := fs.Stat(source, inTree); err == nil && !info.IsDir() {
		return true
	}
	if pattern != withoutAll(pattern) { // It takes hidden files too.
		return slices.Contains(e, "all:"+inTree)
	}
	return slices.Contains(e, inTree) || e.takeEvery(folder, "")
}

func withoutAll(pattern string) string { return strings.TrimPrefix(pattern, "all:") }

// An embedding is a variable that go:embed fills.
type embedding struct {
	name     string
	patterns []string
}

// holdsModule reports whether a variable of the root package is the source tree itself.
func (v embedding) holdsModule() bool {
	return slices.ContainsFunc(v.patterns, func(pattern string) bool {
		matches, _ := path.Match(withoutAll(pattern), "go.mod")
		return matches
	})
}
