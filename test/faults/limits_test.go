//go:build unix

package faults

import (
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

const thresholdRow = "\nrow.measure = \"threshold\"\n"

func TestWhatCannotFitIsRefusedInALine(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("needs ulimit -v")
	}
	l := newLab(t)
	for text, want := range map[string]string{
		"setting.trials = 1000000\nsweep.n = [100, 101, 102, 103, 104, 105, 106, 107, 108, 109]\nsweep.m = [50, 51, 52, 53, 54, 55, 56, 57]": "stages",
		"setting.n = 4000\nsetting.trials = 30\nsweep.m = [20000]":                                                                           "of memory",
	} {
		write(t, l.path("large.toml"), text+thresholdRow)
		p := l.spawn(append([]string{"sh", "-c", `ulimit -v 2000000; exec "$@"`, "sh"}, l.commandLine("run", "large.toml")...)).exits(2)
		p.says(want)
		if lines := strings.Count(p.stderr.String(), "\n"); lines > 1 {
			t.Errorf("%d lines:\n%s", lines, &p.stderr)
		}
	}
}

// Nothing ends a read from a pipe, just as nothing ends a long trial or a long plan.
func TestCtrlCStopsWorkThatNeverLooksForIt(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	check(t, syscall.Mkfifo(l.path("pipe.toml"), 0o666))
	p := l.start("status", "pipe.toml")
	p.until(func() bool { // This succeeds once the program is reading, and so has set up its signals.
		writer, err := syscall.Open(l.path("pipe.toml"), syscall.O_WRONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
		if err == nil {
			t.Cleanup(func() { _ = syscall.Close(writer) })
		}
		return err == nil
	})
	check(t, p.cmd.Process.Signal(syscall.SIGINT))
	defer time.AfterFunc(time.Minute, func() { _ = p.cmd.Process.Kill() }).Stop()
	p.exits(1).says("interrupted")
}
