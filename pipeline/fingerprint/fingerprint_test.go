package fingerprint_test

import (
	"maps"
	"strings"
	"testing"
	"testing/fstest"

	"phaselab/pipeline/fingerprint"
)

var base = map[string]string{
	"go.mod":  "module m\ngo 1.26\nrequire (\nexample.org/used v1.0.0\nexample.org/below v1.0.0\nexample.org/other v1.0.0\n)\n",
	"go.deps": "example.org/used/pkg example.org/used example.org/below\n",
	"stage/stage.go": `package stage
import ("fmt"; "m/middle")
func F() { fmt.Println(middle.G(1, 2), "a  b") }`,
	"stage/stage_test.go": "package stage",
	"middle/middle.go":    "package middle\nimport (\n\"m/leaf\"\n\"example.org/used/pkg\"\n)\n//go:embed data\nvar d string\n",
	"middle/data/a.txt":   "1",
	"leaf/leaf.go":        "//go:build amd64\npackage leaf\nconst c = 1\n",
	"leaf/leaf_arm64.s":   "//go:build !purego\nTEXT ·f(SB), $0\n\tRET\n",
	"apart/apart.go":      "package apart",
}

func sum(files map[string]string) (string, error) {
	source := fstest.MapFS{}
	for name, text := range files {
		source[name] = &fstest.MapFile{Data: []byte(text)}
	}
	tree, err := fingerprint.New(source)
	if err != nil {
		return "", err
	}
	return tree.Sum("m/stage")
}

func TestWhichEditsCount(t *testing.T) {
	before, err := sum(base)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		file, old, new string
		counts         bool
	}{
		{"stage/stage.go", "func F() {", "// F prints.\nfunc F() { /* now */\n\n", false},
		{"stage/stage.go", `(1, 2), "a  b") }`, "(\n1,\n2,\n), \"a  b\")\n}\n", false},
		{"stage/stage.go", `("fmt"; "m/middle")`, "(\n\"fmt\"\n\n\"m/middle\"\n)", false},
		{"stage/stage_test.go", "stage", "stage\nvar x int", false},
		{"apart/apart.go", "apart", "apart\nvar x int", false},
		{"leaf/leaf_arm64.s", "\tRET", "// Done.\n    RET // really", false},
		{"go.mod", "other v1.0.0", "other v1.1.0", false},
		{"stage/stage.go", "1, 2", "2, 1", true},
		{"stage/stage.go", "a  b", "a b", true},
		{"leaf/leaf.go", "c = 1", "c = 2", true},
		{"leaf/leaf.go", "amd64", "arm64", true},
		{"leaf/leaf_arm64.s", "RET", "NOP\nRET", true},
		{"leaf/leaf_arm64.s", "!purego", "purego", true},
		{"middle/data/a.txt", "1", "2", true},
		{"go.mod", "used v1.0.0", "used v1.0.1", true},
		{"go.mod", "below v1.0.0", "below v1.0.1", true},
		{"go.mod", "go 1.26\n", "go 1.26\nreplace example.org/used => example.org/fork v1.0.0\n", true},
		{"go.deps", "example.org/used/pkg", "example.org/unlisted", true},
	} {
		files := maps.Clone(base)
		if files[c.file] = strings.Replace(files[c.file], c.old, c.new, 1); files[c.file] == base[c.file] {
			t.Fatalf("%s has no %q", c.file, c.old)
		}
		if after, err := sum(files); err != nil || (after != before) != c.counts {
			t.Errorf("%s, %q to %q: changed is %v, error %v", c.file, c.old, c.new, after != before, err)
		}
	}
}

func TestMissingSourceIsAnError(t *testing.T) {
	for _, gone := range []string{"leaf/leaf.go", "middle/data/a.txt"} {
		files := maps.Clone(base)
		delete(files, gone)
		if _, err := sum(files); err == nil || !strings.Contains(err.Error(), "embedded tree") {
			t.Errorf("without %s: %v", gone, err)
		}
	}
}
