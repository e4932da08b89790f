package layout

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"phaselab/pipeline/experiment"
	"phaselab/stages/descent"
	"phaselab/stages/shuffled"
)

func readText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(root, path))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestArtifactMapsEveryOutput(t *testing.T) {
	artifact := readText(t, "ARTIFACT.md")
	for _, builtin := range slices.Concat(shuffled.Paper.Outputs, descent.Paper.Outputs) {
		if !strings.Contains(artifact, "`"+builtin.Name+"`") {
			t.Errorf("ARTIFACT.md does not map %s", builtin.Name)
		}
	}
}

func TestEveryKeyAndMeasureIsDocumented(t *testing.T) {
	var catalog experiment.Catalog
	if err := errors.Join(catalog.Add(shuffled.Paper.Measures, nil), catalog.Add(descent.Paper.Measures, nil)); err != nil {
		t.Fatal(err)
	}
	page := readText(t, "docs/experiments.md")
	fileKeys, rowKeys := experiment.LayoutKeys()
	for _, word := range slices.Concat(catalog.MeasureNames(), catalog.KeyNames(), fileKeys, rowKeys) {
		if !strings.Contains(page, "`"+word+"`") && !strings.Contains(page, "["+word+"]") {
			t.Errorf("docs/experiments.md lacks %s", word)
		}
	}
}

func TestDocsPointAtFilesThatExist(t *testing.T) {
	pages, _ := fs.Glob(os.DirFS(root), "docs/*.md")
	math, _ := fs.Glob(os.DirFS(root), "docs/math/*.md")
	reference := regexp.MustCompile(`\]\(([^):#]+)[)#]|- file: (\S+)`)
	for _, page := range slices.Concat(pages, math, []string{"README.md", "ARTIFACT.md", "CHANGELOG.md", "codecheck.yml"}) {
		for _, match := range reference.FindAllStringSubmatch(readText(t, page), -1) {
			// What a run writes is there in the reference run.
			file := match[1] + strings.Replace(match[2], "results/", "results/reference/", 1)
			if _, err := os.Stat(filepath.Join(root, filepath.Dir(page), file)); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}
