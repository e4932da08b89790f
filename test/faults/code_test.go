//go:build unix

package faults

import (
	"os"
	"syscall"
	"testing"
)

// otherNoise changes every oracle trial.
var otherNoise = edited(edit{"stages/shuffled/oracle/oracle.go", `key.Named("W")`, `key.Named("other")`})

func TestEditingAHelperRerunsOnlyWhatImportsIt(t *testing.T) {
	t.Parallel()
	// The estimates' package imports hsearch, which imports trial. The oracle imports neither.
	helper := edited(edit{"stages/shuffled/trial/cost.go", "\nfunc ", "\nfunc init() {}\n\nfunc "})
	l := undisturbed(t, grid)
	before := l.numbers()
	l = l.with(helper)
	l.status(grid).says("code changed in stages/shuffled/trial")
	l.runs(searches+estimates, grid)
	l.same(l.numbers(), before)
}

func TestEditingAStageIsNamedAndRerunsItsDependents(t *testing.T) {
	t.Parallel()
	l := undisturbed(t, grid, curve).with(otherNoise)
	l.status(grid).says("code changed in stages/shuffled/oracle")
	l.status(curve).says("Everything is up to date")
	l.runs(oracleStages, grid, curve)
}

func TestEditingAssemblyRerunsTrialsAlone(t *testing.T) {
	t.Parallel()
	assembly := edited(edit{"internal/numeric/screen/kernel_amd64.s", "\tRET\n", "\tNOP\n\tRET\n"})
	l := undisturbed(t, grid, curve)
	all := len(l.entries())
	l = l.with(assembly)
	l.status(grid).says("code changed in internal/numeric/screen")
	l.runs(all-estimates-2*drawing, grid, curve)
}

func TestCommentsLayoutTimesAndPlacesRerunNothing(t *testing.T) {
	t.Parallel()
	cosmetic := edited( // Like every version, it is built in a folder of its own from new files.
		edit{"stages/shuffled/oracle/oracle.go", "\nfunc ", "\n// A remark.\nfunc /* another */ "},
		edit{"stages/shuffled/oracle/oracle.go", `(g, key.Named("W"), w)`, "(\n\t\tg,\n\n\t\tkey.Named( \"W\" ), w,\n\t)"},
		edit{"internal/numeric/screen/kernel_amd64.s", "\tRET\n", "\n    RET // A remark.\n"},
	)
	l := undisturbed(t, grid, curve).with(cosmetic)
	before, moved := l.outputs(), t.TempDir()+"/moved"
	check(t, os.Rename(l.dir, moved))
	l.dir = moved
	makeOld(t, l.files(".")...)
	l.runs(0, grid, curve)
	l.same(l.outputs(), before)
}

func TestCodeEditedDuringARunDoesNotGetItsResults(t *testing.T) {
	t.Parallel()
	clean := newLab(t).with(otherNoise)
	clean.run(grid)

	l := newLab(t)
	copyTree(t, l.dir)
	check(t, os.Symlink(l.binary, l.path("phaselab")))
	l.binary = l.path("phaselab")
	p := l.startPaused(grid)
	otherNoise.edits[0].apply(t, l.dir)
	check(t, os.Remove(l.binary))
	check(t, os.Symlink(clean.binary, l.binary))
	check(t, p.cmd.Process.Signal(syscall.SIGCONT))
	p.exits(0)
	l.same(l.numbers(), undisturbed(t, grid).numbers())
	if l.numbers()["tables/grid.csv"] == clean.numbers()["tables/grid.csv"] {
		t.Fatal("the edit changes no number")
	}

	l.runs(oracleStages, grid)
	l.same(l.numbers(), clean.numbers())
}

func TestAStageThatNowFailsIsNeverUpToDate(t *testing.T) {
	t.Parallel()
	failing := edited(edit{
		"stages/shuffled/threshold/quantile.go", "(estimate.Estimate, error) {\n",
		"(estimate.Estimate, error) {\nif q.Trials > 0 {\nreturn estimate.Estimate{}, context.DeadlineExceeded\n}\n",
	})
	good := undisturbed(t, grid)
	before, l := good.outputs(), good.with(failing)
	for range 2 {
		l.startRun(grid).exits(1).says("grid estimates, gauss at n = ", "deadline exceeded")
		l.status(grid).says("code changed in stages/shuffled/threshold", "A run would take")
		l.start("diff").exits(1).says("not rerun: grid (made by other code)")
		l.same(l.outputs(), before)
	}
	good.runs(0, grid)
}

func TestWorkersAndShardSizeChangeNoNumber(t *testing.T) {
	t.Parallel()
	smallShards := edited(edit{"pipeline/experiment/stages.go", "\t\t\treturn size\n", "\t\t\treturn size/7 + 2\n"})
	reference := undisturbed(t, grid, curve)
	for _, workers := range []string{"--jobs=1", "--jobs=7"} {
		l := undisturbed(t, grid, curve, workers)
		l.same(l.outputs(), reference.outputs())
	}
	l := newLab(t).with(smallShards)
	if s := l.run(grid, curve); s.Ran < 2*len(reference.entries()) {
		t.Errorf("only %d stages: the shards did not shrink", s.Ran)
	}
	l.same(l.numbers(), reference.numbers())
}
