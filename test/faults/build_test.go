//go:build unix

package faults

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// builds is the folder of all the copies of the tree.
var builds string

func TestMain(m *testing.M) {
	var err error
	if builds, err = os.MkdirTemp("", "faults"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(builds)
	m.Run()
}

// An edit replaces the first old in a file of the tree.
type edit struct{ file, old, new string }

// A version is the binary of an edited copy of the tree. It is built once, when first needed.
type version struct {
	edits []edit
	once  sync.Once
	path  string
}

func edited(edits ...edit) *version { return &version{edits: edits} }

var original = edited()

func (v *version) binary(t *testing.T) string {
	t.Helper()
	if len(v.edits) > 0 {
		skipIfVendored(t)
	}
	v.once.Do(func() {
		tree := filepath.Join(builds, fmt.Sprintf("%p", v))
		copyTree(t, tree)
		for _, e := range v.edits {
			e.apply(t, tree)
		}
		build := exec.CommandContext(t.Context(), "go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s", "-o", "phaselab", ".")
		build.Dir, build.Env = tree, append(os.Environ(), "CGO_ENABLED=0")
		if output, err := build.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		v.path = filepath.Join(tree, "phaselab")
	})
	if v.path == "" {
		t.Fatal("the build failed in another test")
	}
	return v.path
}

func (e edit) apply(t *testing.T, tree string) {
	t.Helper()
	path := filepath.Join(tree, e.file)
	text := read(t, path)
	if !strings.Contains(text, e.old) {
		t.Fatalf("%s no longer holds %q: update this edit", e.file, e.old)
	}
	write(t, path, strings.Replace(text, e.old, e.new, 1))
}

// copyTree copies what the binary is built from, which is what main.go embeds. Every file gets a new time.
func copyTree(t *testing.T, to string) {
	t.Helper()
	roots := []string{"go.sum"}
	for line := range strings.Lines(read(t, "../../main.go")) {
		if patterns, embeds := strings.CutPrefix(line, "//go:embed "); embeds {
			for pattern := range strings.FieldsSeq(patterns) {
				top, _, _ := strings.Cut(pattern, "/*")
				matches, err := fs.Glob(os.DirFS("../.."), top)
				check(t, err)
				roots = append(roots, matches...)
			}
		}
	}
	slices.Sort(roots)
	for _, root := range slices.Compact(roots) {
		check(t, fs.WalkDir(os.DirFS("../.."), root, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				write(t, filepath.Join(to, name), read(t, filepath.Join("../..", name)))
			}
			return err
		}))
	}
	if vendor, err := filepath.Abs("../../vendor"); err == nil && exists(vendor) { // as in the source archive
		check(t, os.Symlink(vendor, filepath.Join(to, "vendor")))
	}
}

func skipIfVendored(t *testing.T) {
	t.Helper()
	if exists("../../vendor") {
		t.Skip("with vendor/, as in the source archive, every new build reruns every stage")
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o777))
	check(t, os.WriteFile(path, []byte(text), 0o666))
}

func makeOld(t *testing.T, paths ...string) {
	t.Helper()
	then := time.Now().AddDate(0, 0, -40)
	for _, path := range paths {
		check(t, os.Chtimes(path, then, then))
	}
}

// copyProgram leaves the writing to another process. A file that this one had open could be inherited
// by another test's child for a moment, and would then be too busy to run.
func copyProgram(t *testing.T, from, to string) {
	t.Helper()
	check(t, exec.CommandContext(t.Context(), "install", "-m", "755", from, to).Run())
}
