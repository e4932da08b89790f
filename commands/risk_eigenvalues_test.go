package commands

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEmptyEigenvaluesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"title\n\n4\n# note\n1\n\n# end\n": "down to 1",
		"4\n\n2\n1\n":                      "(line 2 is empty and is left out)",
		"tau\n4\n2\n\"\"\n\n1":             "(line 4 and 1 more are empty and are left out)",
	} {
		path := filepath.Join(t.TempDir(), "tau.csv")
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, words, err := readEigenvalues(path); err != nil || !strings.HasSuffix(words, want) {
			t.Errorf("%q gives %q, %v", text, words, err)
		}
	}
}
