//go:build unix

package faults

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestMakeSaysWhichGoItNeeds(t *testing.T) {
	if _, err := exec.LookPath("make"); err != nil {
		t.Skip("needs make")
	}
	oldGo := filepath.Join(t.TempDir(), "go")
	check(t, os.WriteFile(oldGo, []byte("#!/bin/sh\n[ $1 = env ] && echo go1.19.8\n"), 0o755))
	for program, found := range map[string]string{oldGo: "found go1.19.8", oldGo + "-absent": "found none"} {
		output, err := exec.CommandContext(t.Context(), "make", "-C", "../..", "tables", "GO="+program).CombinedOutput()
		for _, want := range []string{"needs Go 1.", found, "https://go.dev/dl/"} {
			if err == nil || !strings.Contains(string(output), want) {
				t.Errorf("%v: no %q in %s", err, want, output)
			}
		}
	}
}
