package main

import (
	"flag"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"phaselab/pipeline/fingerprint"
)

var update = flag.Bool("update", false, "rewrite go.deps and the expected output of command tests")

// TestDepsFile holds go.deps to what the go command says, on Linux for amd64 whatever the host.
func TestDepsFile(t *testing.T) {
	list := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", `{{with .Module}}{{$.ImportPath}} {{.Path}} {{join $.Imports " "}}{{end}}`, ".")
	list.Env = append(os.Environ(), "GOOS=linux", "GOARCH=amd64")
	listing, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	builtOn := map[string]map[string]bool{} // go list prints a package after its imports
	var lines []string
	for line := range strings.Lines(string(listing)) {
		words := strings.Fields(line)
		pkg, module, imports := words[0], words[1], words[2:]
		if module != "phaselab" {
			builtOn[pkg] = map[string]bool{module: true}
		}
		for _, imported := range imports {
			if module != "phaselab" {
				maps.Copy(builtOn[pkg], builtOn[imported])
			} else if builtOn[imported] != nil {
				lines = append(lines, imported+" "+strings.Join(slices.Sorted(maps.Keys(builtOn[imported])), " ")+"\n")
			}
		}
	}
	slices.Sort(lines)
	want := strings.Join(slices.Compact(lines), "")
	if *update {
		if err := os.WriteFile(fingerprint.DepsFile, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if got, _ := source.ReadFile(fingerprint.DepsFile); string(got) != want {
		t.Errorf("%s is out of date: run `make generate`", fingerprint.DepsFile)
	}
}

// A package that the go:embed lines miss would be keyed on the executable, and so rerun after every build.
func TestEveryPackageIsEmbeddedWhole(t *testing.T) {
	tree, err := fingerprint.New(source)
	if err != nil {
		t.Fatal(err)
	}
	lines, err := tree.Lines("main")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(lines) {
		if words := strings.Fields(line); words[0] == fingerprint.UnseenFolder {
			t.Errorf("add %s/* to the go:embed lines in main.go", words[1])
		}
	}
}
