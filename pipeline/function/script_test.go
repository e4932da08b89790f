package function

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestReadFindsWhatAScriptLoads(t *testing.T) {
	files := fstest.MapFS{"b.py": {Data: []byte("import c")}, "b.R": {Data: []byte("source('lib/d.R')")}}
	for name := range strings.FieldsSeq("a.py c.py é.py pkg/__init__.py pkg/d.py pkg/e.py lib/f.py a.R my-c.r lib/d.R lib/e.R deep/er/g.R deep/h.cpp") {
		files[name] = &fstest.MapFile{}
	}
	for script, want := range map[string]string{
		"py: import numpy as np # not a\n# import b\nc = 1": "",
		"py: import os, a":                                 "a.py",
		"py: def f():\n\tfrom b import g":                  "b.py c.py",
		"py: import os, \\\r\n é":                          "é.py",
		"py: from pkg import (\n\td,\n)":                   "pkg/__init__.py pkg/d.py",
		"py: sys.path.append('lib')\nimport f":             "lib/f.py",
		"py: import importlib":                             "a.py b.py c.py é.py",
		`R: source("b.R", local = TRUE)`:                   "b.R lib/d.R",
		`R: source( './my-c.r' ); a <- 1`:                  "my-c.r",
		`R: source(file.path("lib", name))`:                "a.R b.R lib/d.R lib/e.R my-c.r",
		`R: Map(source, dir("deep", recursive = TRUE))`:    "a.R b.R deep/er/g.R deep/h.cpp lib/d.R lib/e.R my-c.r",
		`R: Rcpp::sourceCpp("deep/h.cpp")`:                 "deep/h.cpp",
		`R: lapply(list.files(pattern = "[.]R$"), source)`: "a.R b.R lib/d.R lib/e.R my-c.r",
	} {
		dir := t.TempDir()
		ending, text, _ := strings.Cut(script, ": ")
		files["main."+ending] = &fstest.MapFile{Data: []byte(text)}
		if err := os.CopyFS(dir, files); err != nil {
			t.Fatal(err)
		}
		s, err := Read(filepath.Join(dir, "main."+ending))
		if got := filepath.ToSlash(strings.Join(slices.Sorted(slices.Values(s.Files[1:])), " ")); got != want || err != nil {
			t.Errorf("%q loads %q, want %q; error %v", script, got, want, err)
		}
	}
}

func TestRLoadsItsProfileUnasked(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{"f.R": {}, "g.R": {}, ".Rprofile": {Data: []byte("source('g.R')")}}); err != nil {
		t.Fatal(err)
	}
	if s, err := Read(filepath.Join(dir, "f.R")); !slices.Equal(s.Files, []string{"f.R", ".Rprofile", "g.R"}) || err != nil {
		t.Errorf("it loads %q; error %v", s.Files, err)
	}
}

func TestAnEditDuringARunIsNoticed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "f.py")
	write := func(text string) {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	write("1")
	s, _ := Read(path)
	write("1")
	stamp, err := s.checkUnedited("")
	if err != nil {
		t.Errorf("saving the same text: %v", err)
	}
	write("12")
	if _, err := s.checkUnedited(stamp); err == nil {
		t.Error("an edit passed")
	}
}
