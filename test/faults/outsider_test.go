//go:build unix

package faults

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// outsider is another author's program. Its stages come from package main, a folder with a link, and a replaced module.
const outsider = `package main

import (
	"context"
	"embed"
	"fmt"

	"example.org/library.v2"
	"paper/linked"
	"phaselab/pipeline"
	"phaselab/pipeline/fingerprint"
)

//go:embed *.go go.mod linked
var source embed.FS

type own struct{}

func (own) Run(context.Context) (int, error) { return 1, nil }

func main() {
	code, _ := fingerprint.New(source)
	g, runner := pipeline.NewGraph(code), pipeline.Runner{Cache: pipeline.Cache{Dir: "cache"}}
	a := pipeline.Add(g, pipeline.Label{Group: "own"}, own{})
	b := pipeline.Add(g, pipeline.Label{Group: "linked"}, linked.Stage[int]{})
	c := pipeline.Add(g, pipeline.Label{Group: "library"}, linked.Stage[library.Tag]{})
	d := pipeline.Add(g, pipeline.Label{Group: "library's own"}, library.Tag{})
	runner.Peek(g)
	groups, _ := runner.Status(g)
	fmt.Println(groups[1].Causes, groups[2].Causes)
	fmt.Println(runner.Run(context.Background(), g), a.Value(), b.Value(), c.Value(), d.Value(), "ran", runner.Stats.Ran)
}
`

func TestAnOutsidersLinkedFileAndReplacedModuleAreNeverStale(t *testing.T) {
	t.Parallel()
	skipIfVendored(t)
	dir := t.TempDir()
	kit, err := filepath.Abs("../..")
	check(t, err)
	requirements := strings.Replace(read(t, "../../go.mod"), "module phaselab", "module paper", 1)
	for name, text := range map[string]string{
		"main.go": outsider,
		"go.sum":  read(t, "../../go.sum"),
		"go.mod": requirements + "require phaselab v0.0.0\nreplace phaselab => " + strconv.Quote(kit) + "\n" +
			"require example.org/library.v2 v0.0.0\nreplace example.org/library.v2 => ./library\n",
		"linked/stage.go": "package linked\nimport \"context\"\ntype Stage[T any] struct{}\n" +
			"func (Stage[T]) Run(context.Context) (int, error) { return value, nil }\n",
		"elsewhere/value.txt": "package linked\nconst value = 2\n",
		"library/go.mod":      "module example.org/library.v2\ngo 1.26\n",
		"library/tag.go":      "package library\nimport \"context\"\ntype Tag struct{}\nfunc (Tag) Run(context.Context) (int, error) { return 3, nil }\n",
	} {
		write(t, filepath.Join(dir, name), text)
	}
	check(t, os.Symlink("../elsewhere/value.txt", filepath.Join(dir, "linked/value.go")))
	prints := func(phrases ...string) {
		t.Helper()
		run := exec.CommandContext(t.Context(), "go", "run", "-trimpath", ".")
		run.Dir, run.Env = dir, append(os.Environ(), "CGO_ENABLED=0")
		output, err := run.CombinedOutput()
		for _, phrase := range phrases {
			if err != nil || !strings.Contains(string(output), phrase) {
				t.Fatalf("%v: want %q in\n%s", err, phrase, output)
			}
		}
	}
	prints("1 2 2 3 ran 4")
	prints("1 2 2 3 ran 0")
	edit{"elsewhere/value.txt", "2", "5"}.apply(t, dir)
	prints("1 5 5 3", "[the program was rebuilt, and its go:embed line lacks linked/*]")
	edit{"library/tag.go", "3", "7"}.apply(t, dir)
	prints("1 5 5 7", "the program was rebuilt, and it takes example.org/library.v2, phaselab from a local folder")
}
