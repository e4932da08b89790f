//go:build unix

package faults

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAParameterChangedBackFindsItsResults(t *testing.T) {
	t.Parallel()
	l := undisturbed(t, grid)
	before := l.outputs()
	edit{grid, "m = 20", "m = 21"}.apply(t, l.dir)
	l.status(grid).says("m: 20 -> 21")
	if s := l.run(grid); s.Ran < oracleShards+searches {
		t.Errorf("only %d stages ran", s.Ran)
	}
	edit{grid, "m = 21", "m = 20"}.apply(t, l.dir)
	l.runs(0, grid)
	l.same(l.outputs(), before)
}

func TestMoreTrialsRunOnlyTheNewOnes(t *testing.T) {
	t.Parallel()
	l, clean := newLab(t), newLab(t)
	edit{grid, "trials = 1000", "trials = 5000"}.apply(t, l.dir)
	l.run(grid)
	edit{grid, "trials = 5000", "trials = 8000"}.apply(t, l.dir)
	l.status(grid).says("trials: 5000 -> 8000")
	if s := l.run(grid); s.Trials != 2*3000 {
		t.Errorf("%d trials ran, want 3000 in each of two cells", s.Trials)
	}
	write(t, clean.path(grid), read(t, l.path(grid)))
	clean.run(grid)
	l.same(l.outputs(), clean.outputs())
}

func TestDamagedEntriesAreNamedAndRecomputed(t *testing.T) {
	t.Parallel()
	l := undisturbed(t, grid)
	before := l.outputs()
	// The estimate reads the shard, so its damage comes to light only in the course of the run.
	const shard, estimate = "grid trials, gauss at n = 24 #2", "grid estimates, gauss at n = 24"
	paths := []string{l.entryOf(shard), l.entryOf(estimate)}
	for _, damage := range []func(string) string{
		func(string) string { return "" },
		func(file string) string { return file[:len(file)/2] },
		func(file string) string { return file + "tail" },
		func(file string) string { return file[:200] + string([]byte{file[200] ^ 1}) + file[201:] },
		func(string) string { return read(t, l.entryOf("grid trials, gauss at n = 31 #1")) },
	} {
		contents := []string{damage(read(t, paths[0])), damage(read(t, paths[1]))}
		write(t, paths[0], contents[0])
		write(t, paths[1], contents[1])
		l.status(grid).says("entry damaged")
		l.start("verify", grid).exits(3).says(shard + ": entry damaged")
		l.runs(2, grid).says(shard+": entry damaged; recomputing it", estimate+": entry damaged; recomputing it")
		l.same(l.outputs(), before)
	}
}

func TestDeletedAndEditedOutputsAreRestored(t *testing.T) {
	t.Parallel()
	l := undisturbed(t, grid, curve)
	before := l.outputs()
	check(t, os.Remove(l.path("out/figures/curve.png")))
	write(t, l.path("out/figures/curve.png.tmp-"+strings.Repeat("A", 26)), "left by a killed run")
	write(t, l.path("out/tables/grid.tex"), "my words")
	l.runs(0, grid, curve).says("restored out/figures/curve.png, which was deleted", "restored out/tables/grid.tex, which was edited")
	kept, _ := filepath.Glob(l.path("out/tables/grid.edited-*.tex"))
	if len(kept) != 1 || read(t, kept[0]) != "my words" {
		t.Fatalf("the edited copy is lost: %v", kept)
	}
	check(t, os.Remove(kept[0]))
	l.same(l.outputs(), before)
}

func TestEntriesOfAnotherFormatAreLeftAlone(t *testing.T) {
	t.Parallel()
	l := undisturbed(t, grid)
	const future = "phaselab cache 99\nanything"
	path := l.entryOf("grid trials, gauss at n = 24 #2")
	write(t, path, future)
	l.status(grid).says("entry of an unknown format version")
	l.runs(1, grid)
	l.runs(0, grid)
	l.start("cache", "info").exits(0).says("(entry of an unknown format version)")
	l.start("cache", "prune", "--older-than=0s").exits(0)
	l.same(l.snapshot("cache"), snapshot{strings.TrimPrefix(path, l.dir+"/"): future})
}

func TestPruneGoesByLastUse(t *testing.T) {
	t.Parallel()
	l := undisturbed(t, grid, "--seed=2")
	l.run(grid)
	makeOld(t, l.entries()...)
	l.runs(0, grid)
	l.status(grid, "--seed=2") // Looking is not using.
	l.start("verify", grid, "--seed=2").exits(0)

	before := l.snapshot("cache")
	l.start("cache", "prune", "--older-than=41d").exits(0).says("deleted 0 entries")
	l.start("cache", "prune", "--older-than=30d", "--dry-run").exits(0).says("would delete 27 entries")
	l.same(l.snapshot("cache"), before)
	l.start("cache", "prune", "--older-than=30d").exits(0).says("deleted 27 entries")
	l.runs(0, grid)
	l.runs(gridStages, grid, "--seed=2")
}

func TestPruneSparesWhatTheCacheDidNotWrite(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	key, entry := strings.Repeat("ab", 32), read(t, undisturbed(t, grid).entries()[0])
	for name, content := range map[string]string{
		"thesis.tex":                         "words",
		"ab/notes.entry":                     entry,
		key + ".entry":                       entry,
		"cd/" + key + ".entry":               entry,
		"backup/ab/" + key + ".entry":        entry,
		"ab/" + key + ".entry.bak":           entry,
		"ab/" + key + ".entry":               "another tool's",
		"ab/" + key + ".v1.entry":            "",
		"ab/" + key + ".entry.tmp-ABC":       "another tool's",
		"ab/" + key + ".v2.entry/inside.txt": entry,
	} {
		write(t, l.path("cache/"+name), content)
	}
	elsewhere := l.path("elsewhere/ef" + key[2:] + ".entry")
	write(t, elsewhere, entry)
	makeOld(t, append(l.files("cache"), elsewhere)...)
	check(t, os.Symlink(elsewhere, l.path("cache/ab/"+key+".v3.entry")))
	before := l.snapshot("cache", "elsewhere")
	check(t, os.Symlink(l.path("elsewhere"), l.path("cache/ef")))

	l.start("cache", "prune", "--older-than=0s").exits(0).says("deleted 0 entries")
	check(t, os.Remove(l.path("cache/ef")))
	l.same(l.snapshot("cache", "elsewhere"), before)
}
