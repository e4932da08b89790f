//go:build slurm && linux

package faults

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

const (
	cluster      = "cluster.toml"
	clusterCurve = "cluster-curve.toml"
)

// oneSetting is some seconds of oracle shards.
var oneSetting = []string{"simulate", "--json", "--n=500", "--m=100", "--trials=6000"}

func (l lab) onSlurm(command []string, flags ...string) *process {
	return l.start(slices.Concat(command, []string{"--executor=slurm"}, flags)...)
}

func (l lab) leavesNoFiles(cache string) {
	l.Helper()
	for _, path := range l.files(cache) {
		if !strings.Contains(filepath.Base(path), ".entry") {
			l.Errorf("%s was left behind", path)
		}
	}
}

func TestSlurm(t *testing.T) {
	startSlurm(t)
	t.Run("same bytes", sameBytesOnSlurm)
	t.Run("an estimator", func(t *testing.T) {
		command := []string{"simulate", "--json", "--n=500", "--p=150", "--moved=100", "--trials=2000"}
		newLab(t).onSlurm(command).exits(0).says("submitted job", newLab(t).start(command...).exits(0).stdout.String())
	})
	t.Run("a function", functionOnSlurm)
	t.Run("killed task", killedTask)
	t.Run("Ctrl-C", func(t *testing.T) { interruptedOnSlurm(t, os.Interrupt) })
	t.Run("lost terminal", func(t *testing.T) { interruptedOnSlurm(t, syscall.SIGHUP) })
	t.Run("other code", workerOfOtherCode)
	t.Run("sbatch refuses", func(t *testing.T) {
		newLab(t).onSlurm(oneSetting, "--partition=nowhere").exits(1).says("sbatch failed", "invalid partition")
	})
}

// While its first jobs wait, the run also loses its binary and an experiment file.
func sameBytesOnSlurm(t *testing.T) {
	const cache = `a "cache" of 100%j, it's $HOME \ ` + "`id`"
	local, l := newLab(t), newLab(t)
	want := local.run(cluster, clusterCurve)

	copyProgram(t, l.binary, l.path("phaselab"))
	l.binary = l.path("phaselab")
	output(t, "scontrol", "update", "PartitionName=other", "State=DOWN")
	p := l.onSlurm([]string{"run", "--json", cluster, clusterCurve}, "--cache="+cache, "--task-seconds=0.1",
		"--partition=other", "--account=ours", "--time=5", "--sbatch-arg=--comment=it's;$x")
	eventually(t, "an array waits", func() bool { return len(queue(t, "pending", "%i")) > 0 || !p.running() })
	if got := queue(t, "pending", "%P|%a|%l|%k"); !slices.Equal(got, slices.Repeat([]string{"other|ours|5:00|it's;$x"}, maxArraySize)) {
		t.Errorf("the queue holds %q", got)
	}
	check(t, os.Remove(l.binary))
	write(t, l.path(cluster), "broken")
	output(t, "scontrol", "update", "PartitionName=other", "State=UP")

	if got := p.summary(); got != want {
		t.Errorf("counts are %+v, but %+v locally", got, want)
	}
	if log := p.stderr.String(); strings.Count(log, "submitted job") < 2 || strings.Contains(log, "resubmitting") {
		t.Errorf("want the curve's waves in arrays of their own, and no task failing:\n%s", log)
	}
	l.same(l.outputs(), local.outputs())
	l.leavesNoFiles(cache)
}

// Its trials go out although their guessed time is too short to be worth it.
func functionOnSlurm(t *testing.T) {
	if _, err := exec.LookPath("Rscript"); err != nil {
		t.Skip(err)
	}
	local, l := newLab(t), newLab(t)
	for _, each := range []lab{local, l} {
		write(t, each.path("f.R"), "trial <- function(seed, scale) rnorm(1, sd = scale)\n")
		write(t, each.path("f.toml"), "functions.f = 'f.R:trial'\nsetting = {scale = 2, trials = 20}\nrow = [{measure = 'f'}]\n")
	}
	local.run("f.toml")
	l.onSlurm([]string{"run", "f.toml"}).exits(0).says("submitted job")
	l.same(l.numbers(), local.numbers())
}

func killedTask(t *testing.T) {
	want := newLab(t).start(oneSetting...).exits(0).stdout.String()
	l := newLab(t)
	p := l.onSlurm(oneSetting, "--max-array-size=1", "--task-seconds=0.1")
	p.until(func() bool { return len(l.entries()) > 0 })
	running := queue(t, "running", "%i")
	if len(running) != 1 {
		t.Fatalf("running tasks are %v, want one", running)
	}
	output(t, "scancel", "--batch", "--signal=KILL", running[0])
	p.exits(0).says("task "+running[0]+" ended", "resubmitting")
	if got := p.stdout.String(); got != want {
		t.Errorf("got %s, but locally %s", got, want)
	}
}

func interruptedOnSlurm(t *testing.T, signal os.Signal) {
	l := newLab(t)
	p := l.onSlurm(oneSetting, "--trials=1000000", "--sbatch-arg=--cpus-per-task=2")
	p.until(func() bool { return len(l.entries()) > 0 })
	if logs, _ := filepath.Glob(l.path("cache/slurm-*/*.log")); len(logs) != 1 || !strings.Contains(read(t, logs[0]), "jobs: 2") {
		t.Errorf("want one task that uses both CPUs; the logs are %v", logs)
	}
	check(t, p.cmd.Process.Signal(signal))
	p.exits(1).says("interrupted")
	if left := queue(t, "pending,running", "%i"); len(left) > 0 {
		t.Errorf("tasks %v were left", left)
	}
	awaitEmptyQueue(t)
	l.leavesNoFiles("cache")
}

func workerOfOtherCode(t *testing.T) {
	l := newLab(t)
	p := l.onSlurm(oneSetting, "--max-array-size=1", "--worker="+otherNoise.binary(t))
	p.exits(1).says("after 3 tries", "(FAILED)", ".log ends", "built from other code")
	if entries := l.entries(); len(entries) > 0 {
		t.Errorf("the worker saved %v", entries)
	}
}
