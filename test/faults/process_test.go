//go:build unix

package faults

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"
)

// startPaused returns a run that was stopped with some, but under half, of the grid's entries written.
func (l lab) startPaused(args ...string) *process {
	l.Helper()
	for range 20 { // On a busy machine the run may outpace this process.
		p := l.startRun(args...)
		p.until(func() bool { return len(l.entries()) > 0 })
		if p.cmd.Process.Signal(syscall.SIGSTOP) == nil && len(l.entries()) < gridStages/2 {
			return p
		}
		_ = p.cmd.Process.Kill() // It may have ended.
		<-p.ended
		check(l.T, os.RemoveAll(l.path("cache")))
		check(l.T, os.RemoveAll(l.path(l.out)))
	}
	l.Fatal("could not catch a run under way")
	return nil
}

func TestInterruptedRunsResume(t *testing.T) {
	t.Parallel()
	reference := undisturbed(t, grid, curve)
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		l := newLab(t)
		p := l.startPaused(grid, curve)
		check(t, p.cmd.Process.Signal(signal))
		check(t, p.cmd.Process.Signal(syscall.SIGCONT))
		p.exits(1).says("interrupted", "the same command resumes")
		if files, entries := l.files("cache"), l.entries(); len(files) != len(entries) {
			t.Errorf("%v left unfinished files: %v", signal, files)
		}
		l.runs(len(reference.entries())-len(l.entries()), grid, curve)
		l.same(l.outputs(), reference.outputs())
	}
}

// A moment is a number of files written and then a delay, so that the moments
// cover the whole run, outputs included, however fast the machine is.
func TestKilledRunsLoseOnlyWorkInFlight(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	saved := map[int]bool{}
	for _, batch := range []struct {
		kills int
		files []string
	}{{38, []string{grid}}, {12, []string{grid, curve}}} {
		reference := undisturbed(t, batch.files...)
		want, stages := reference.outputs(), len(reference.entries())
		for range batch.kills {
			files, delay := random.IntN(stages+len(want)), time.Duration(random.IntN(2000))*time.Microsecond
			t.Run(fmt.Sprintf("%d files and %v", files, delay), func(t *testing.T) {
				l := newLab(t)
				p := l.startRun(batch.files...)
				p.until(func() bool { return len(l.files("cache"))+len(l.files("out")) >= files })
				time.Sleep(delay)
				_ = p.cmd.Process.Kill() // It may have ended.
				<-p.ended

				for name, content := range l.outputs() {
					if whole, ok := want[name]; ok && content != whole {
						t.Errorf("%s is half written", name)
					}
				}
				kept := len(l.entries())
				if unfinished := len(l.files("cache")) - kept; unfinished > jobs {
					t.Errorf("%d entries were in flight, with %d jobs", unfinished, jobs)
				}
				if log := l.runs(stages-kept, batch.files...).stderr.String(); strings.Contains(log, "damaged") {
					t.Error(log)
				}
				l.same(l.outputs(), want)
				saved[kept] = true
			})
		}
	}
	if len(saved) < 8 {
		t.Errorf("the kills left only these numbers of entries, so results are not saved as they come: %v", saved)
	}
}

// startLimited starts a run that can write no file beyond a number of 512-byte blocks.
func (l lab) startLimited(blocks int, args ...string) *process {
	shell := []string{"sh", "-c", fmt.Sprintf(`ulimit -f %d && exec "$@"`, blocks), "sh"}
	return l.spawn(append(shell, l.commandLine(append([]string{"run"}, args...)...)...))
}

func TestAFullDiskUnderTheCacheStopsTheRun(t *testing.T) {
	t.Parallel()
	l := undisturbed(t, grid)
	before := l.outputs()
	l.startLimited(3, grid, "--seed=2").exits(1).says("grid trials", "cannot save to the cache", "file too large")
	l.same(l.outputs(), before)
	if files, entries := l.files("cache"), l.entries(); len(files) != len(entries) {
		t.Errorf("unfinished files are left: %v", files)
	}
	// An estimate is small enough to fit, so it would be there had it started.
	for _, path := range l.entries() {
		if e := readEntry(t, path); e.Label.Group == "grid estimates" && strings.Contains(e.Recipe, "field Seed 2\n") {
			t.Errorf("%v ran after the failure", e.Label)
		}
	}
	l.run(grid, "--seed=2")
	l.same(l.outputs(), undisturbed(t, grid, "--seed=2").outputs())
}

func TestAFullDiskUnderTheOutputsLeavesThemWhole(t *testing.T) {
	t.Parallel()
	l := undisturbed(t, grid, "--seed=2")
	l.run(grid)
	before := l.outputs()
	l.startLimited(0, grid, "--seed=2").exits(1).says("out/tables/grid.csv", "file too large")
	l.same(l.outputs(), before)
}

func TestRunsShareACache(t *testing.T) {
	t.Parallel()
	want, l := undisturbed(t, grid, curve).outputs(), newLab(t)
	other := l
	other.out = "other"
	for _, p := range []*process{l.startRun(grid, curve), l.startRun(grid, curve), other.startRun(grid, curve)} {
		p.exits(0)
	}
	l.same(l.outputs(), want)
	l.same(other.outputs(), want)
	l.runs(0, grid, curve)
}

func TestPruningDuringARunIsHarmless(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	p := l.startPaused(grid, curve)
	prune := func() { l.start("cache", "prune", "--older-than=0s").exits(0) }
	first := l.entries()[0]
	if prune(); exists(first) {
		t.Fatal("nothing was pruned")
	}
	check(t, p.cmd.Process.Signal(syscall.SIGCONT))
	for p.running() {
		prune()
	}
	p.exits(0)
	l.same(l.outputs(), undisturbed(t, grid, curve).outputs())
}
