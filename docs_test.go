package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"phaselab/stages"
)

func readText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestArtifactMapsEveryOutput(t *testing.T) {
	artifact := readText(t, "ARTIFACT.md")
	for _, builtin := range stages.Builtins {
		if !strings.Contains(artifact, "`"+builtin.Name+"`") {
			t.Errorf("ARTIFACT.md does not map %s", builtin.Name)
		}
	}
}

func TestDocsPointAtFilesThatExist(t *testing.T) {
	pages, _ := filepath.Glob("docs/*.md")
	reference := regexp.MustCompile(`\]\(([^):#]+)[)#]|- file: (\S+)`)
	for _, page := range append(pages, "README.md", "ARTIFACT.md", "CHANGELOG.md", "codecheck.yml") {
		for _, match := range reference.FindAllStringSubmatch(readText(t, page), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), match[1]+match[2])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}
