package fingerprint

import (
	"io/fs"
	"maps"
	"runtime/debug"
	"strings"
	"testing"
	"testing/fstest"
)

var base = map[string]string{
	"go.mod":  "module m\ngo 1.26\nrequire (\nexample.org/used v1.0.0\nexample.org/below v1.0.0\nexample.org/other v1.0.0\n)\n",
	"go.deps": "example.org/used/pkg example.org/used example.org/below\n",
	"main.go": `package main
import "m/apart"
//go:embed *.go go.mod go.deps table.toml */*
var source embed.FS
func main() { run(source, 1) }`,
	"table.toml": "trials = 10",
	"stage/stage.go": `package stage
import ("fmt"; "m/middle")
func F() { fmt.Println(middle.G(1, 2), "a  b") }`,
	"stage/stage_test.go": "package stage",
	"middle/middle.go":    "package middle\nimport (\n\"m/leaf\"\n\"example.org/used/pkg\"\n)\n//go:embed data\nvar d string\n",
	"middle/data/a.txt":   "1",
	"leaf/leaf.go":        "//go:build amd64\npackage leaf\nconst c = 1\nfunc f(x struct{}) int\n",
	"leaf/leaf_arm64.s":   "//go:build !purego\nTEXT ·f(SB), $0\n\tRET\n",
	"apart/apart.go":      "package apart\ntype F func()\nvar f = func() {}\nfunc g() {}\n",
}

// An edit replaces old in a file.
type edit struct{ file, old, new string }

func edited(t *testing.T, edits ...edit) map[string]string {
	t.Helper()
	files := maps.Clone(base)
	for _, e := range edits {
		if !strings.Contains(files[e.file], e.old) {
			t.Fatalf("%s has no %q", e.file, e.old)
		}
		files[e.file] = strings.Replace(files[e.file], e.old, e.new, 1)
	}
	return files
}

func linesOf(t *testing.T, files map[string]string, built program, importPath string) string {
	t.Helper()
	source := fstest.MapFS{}
	for name, text := range files {
		source[name] = &fstest.MapFile{Data: []byte(text)}
	}
	built.hash = func() (string, error) { return "EXECUTABLE", nil }
	tree, err := newTree(source, built)
	if err != nil {
		t.Fatal(err)
	}
	lines, err := tree.Lines(importPath)
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

// unseen lists what the executable stands in for.
func unseen(lines string) string {
	var names []string
	for line := range strings.Lines(lines) {
		if words := strings.Fields(line); len(words) == 3 && words[2] == "EXECUTABLE" {
			names = append(names, words[1])
		}
	}
	return strings.Join(names, " ")
}

func TestWhichEditsCount(t *testing.T) {
	const stage = "m/stage"
	for _, c := range []struct {
		of string
		edit
		counts bool
	}{
		{stage, edit{"stage/stage.go", "func F() {", "// F prints.\nfunc F() { /* now */\n\n"}, false},
		{stage, edit{"stage/stage.go", `(1, 2), "a  b") }`, "(\n1,\n2,\n), \"a  b\")\n}\n"}, false},
		{stage, edit{"stage/stage.go", `("fmt"; "m/middle")`, "(\n\"fmt\"\n\n\"m/middle\"\n)"}, false},
		{stage, edit{"stage/stage_test.go", "stage", "stage\nvar x int"}, false},
		{stage, edit{"apart/apart.go", "apart", "apart\nvar x int"}, false},
		{stage, edit{"leaf/leaf_arm64.s", "\tRET", "// Done.\n    RET // really"}, false},
		{stage, edit{"go.mod", "other v1.0.0", "other v1.1.0"}, false},
		{stage, edit{"go.mod", "go 1.26", "go 1.26.3"}, false},
		{stage, edit{"main.go", "1)", "2)"}, false},
		{stage, edit{"stage/stage.go", "1, 2", "2, 1"}, true},
		{stage, edit{"stage/stage.go", "a  b", "a b"}, true},
		{stage, edit{"leaf/leaf.go", "c = 1", "c = 2"}, true},
		{stage, edit{"leaf/leaf.go", "amd64", "arm64"}, true},
		{stage, edit{"leaf/leaf_arm64.s", "RET", "NOP\nRET"}, true},
		{stage, edit{"leaf/leaf_arm64.s", "!purego", "purego"}, true},
		{stage, edit{"middle/data/a.txt", "1", "2"}, true},
		{stage, edit{"go.mod", "go 1.26", "go 1.25"}, true},
		{stage, edit{"go.mod", "used v1.0.0", "used v1.0.1"}, true},
		{stage, edit{"go.mod", "below v1.0.0", "below v1.0.1"}, true},
		{stage, edit{"go.mod", "go 1.26\n", "go 1.26\nreplace example.org/used => example.org/fork v1.0.0\n"}, true},
		{stage, edit{"go.deps", "example.org/used/pkg", "example.org/unlisted"}, true},
		{"main", edit{"main.go", "func main", "// A remark.\nfunc main"}, false},
		{"main", edit{"table.toml", "10", "20"}, false},
		{"main", edit{"leaf/leaf.go", "c = 1", "c = 2"}, false},
		{"main", edit{"main.go", "1)", "2)"}, true},
		{"main", edit{"apart/apart.go", "apart", "apart\nvar x int"}, true},
		{"example.org/used/pkg", edit{"go.mod", "used v1.0.0", "used v1.0.1"}, true},
	} {
		before, after := linesOf(t, base, program{}, c.of), linesOf(t, edited(t, c.edit), program{}, c.of)
		if (after != before) != c.counts || unseen(after) != "" {
			t.Errorf("%s, %q: from\n%sto\n%s", c.of, c.edit, before, after)
		}
	}
}

func TestDataThatMainReadsFromItsSourceCounts(t *testing.T) {
	reads := edit{"main.go", "1)", `source.ReadFile("table.toml"))`}
	if linesOf(t, edited(t, reads), program{}, "main") == linesOf(t, edited(t, reads, edit{"table.toml", "10", "20"}), program{}, "main") {
		t.Error("the edit changes nothing")
	}
}

func TestOnlyGosMinorReleaseCounts(t *testing.T) {
	under := func(release string) string { return linesOf(t, base, program{release: release}, "m/stage") }
	if under("go1.26.1") != under("go1.26.8") || under("go1.26.1") == under("go1.27.1") || under("devel a") == under("devel b") {
		t.Error(under("go1.26.1"))
	}
}

func TestTheExecutableStandsInForFoldersThatMayLackAFile(t *testing.T) {
	for _, c := range []struct {
		edit
		of, want string
	}{
		{edit{"main.go", "*/*", "stage/* middle/* leaf"}, "m/stage", "leaf"}, // which would skip a link
		{edit{"main.go", "*/*", "stage/stage.go middle/* leaf/*"}, "m/stage", "stage"},
		{edit{"main.go", "*/*", "*/*.go"}, "m/stage", "leaf middle"}, // their assembly and data
		{edit{"main.go", "*/*", "*/*.go middle/data leaf/*"}, "m/stage", ""},
		{edit{"main.go", "*/*", "*/*.go"}, "main", ""},
		{edit{"main.go", "*.go", "main.go"}, "main", "."},
		{edit{"main.go", "*.go", "main.go"}, "m/stage", ""},
		{edit{"main.go", "package main", "package library"}, "main", "."},
		{edit{"main.go", "func main", "//go:embed data.csv\nvar data string\nfunc main"}, "main", "."},
		{edit{"middle/middle.go", "embed data", "embed all:data"}, "m/stage", "middle"},
		{edit{"stage/stage.go", `"fmt"`, `"m/absent"`}, "m/stage", "absent"},
		{edit{"stage/stage.go", `"fmt"`, `"C"`}, "m/stage", "stage"},
	} {
		if got := unseen(linesOf(t, edited(t, c.edit), program{}, c.of)); got != c.want {
			t.Errorf("%s, %q: it stands in for %q, want %q", c.of, c.edit, got, c.want)
		}
	}
}

func TestTheExecutableStandsInForModulesFromFolders(t *testing.T) {
	local := &debug.Module{Path: "../folder", Version: "(devel)"}
	fork := &debug.Module{Path: "example.org/fork", Version: "v1.0.0", Sum: "h1:x"}
	for name, c := range map[string]struct {
		built debug.Module
		want  string
	}{
		"downloaded":         {debug.Module{Path: "example.org/used", Version: "v1.0.0", Sum: "h1:x"}, ""},
		"forked":             {debug.Module{Path: "example.org/used", Version: "v1.0.0", Replace: fork}, ""},
		"not imported":       {debug.Module{Path: "example.org/other", Version: "v1.0.0", Replace: local}, ""},
		"replaced":           {debug.Module{Path: "example.org/used", Version: "v1.0.0", Replace: local}, "example.org/used"},
		"in a workspace":     {debug.Module{Path: "example.org/below", Version: "(devel)"}, "example.org/below"},
		"vendored":           {debug.Module{Path: "example.org/below", Version: "v1.0.0"}, "example.org/below"},
		"below the main one": {debug.Module{Path: "m/leaf", Version: "(devel)"}, "m/leaf"},
	} {
		built := program{modules: []*debug.Module{&c.built}}
		if got := unseen(linesOf(t, base, built, "m/stage")); got != c.want {
			t.Errorf("%s: it stands in for %q, want %q", name, got, c.want)
		}
		if got := unseen(linesOf(t, base, built, "main")); got != "" {
			t.Errorf("%s: it stands in for %q, which main does not import", name, got)
		}
	}
	replaced := edited(t, edit{"go.mod", "go 1.26\n", "go 1.26\nreplace example.org/below => ../below\n"})
	if got := unseen(linesOf(t, replaced, program{}, "m/stage")); got != "example.org/below" {
		t.Errorf("with no record of the build, it stands in for %q", got)
	}
}

func TestALibrarysSourceIsItsVersion(t *testing.T) {
	under := func(importPath, file, text string) string {
		folder := fstest.MapFS{"a/a.go": {Data: []byte("package a")}, file: {Data: []byte(text)}}
		return linesOf(t, base, program{
			modules:   []*debug.Module{{Path: "kit", Replace: &debug.Module{Path: "../kit"}}},
			libraries: []Library{{"kit", map[string]fs.FS{"held": folder}}},
		}, importPath)
	}
	before := under("kit/held/a", "b.go", "1")
	if unseen(before) != "" || before == under("kit/held/a", "b.go", "2") {
		t.Errorf("an edit leaves\n%s", before)
	}
	if under("kit/held/a", "b_test.go", "1") != under("kit/held/a", "b_test.go", "2") {
		t.Error("a test counts")
	}
	if got := unseen(under("kit/other", "b.go", "1")); got != "kit" {
		t.Errorf("outside its folders, the executable stands in for %q", got)
	}
}
