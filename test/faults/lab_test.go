//go:build unix

package faults

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// The experiments in testdata, and the stages of the first.
const (
	grid  = "grid.toml"
	curve = "curve.toml"

	oracleShards = 16
	searches     = 4
	estimates    = 6
	drawing      = 1

	// An edit of the oracle reaches its shards, their four estimates and the drawing.
	oracleStages = oracleShards + 4 + drawing
	gridStages   = oracleShards + searches + estimates + drawing

	jobs = 2
)

// A lab is a user's folder: the experiments, a cache and the outputs.
type lab struct {
	*testing.T
	dir, binary string
	out         string
}

func newLab(t *testing.T) lab {
	t.Helper()
	l := lab{T: t, dir: t.TempDir(), binary: original.binary(t), out: "out"}
	check(t, os.CopyFS(l.dir, os.DirFS("testdata")))
	return l
}

func (l lab) with(v *version) lab {
	l.binary = v.binary(l.T)
	return l
}

func (l lab) path(name string) string { return filepath.Join(l.dir, name) }

type process struct {
	*testing.T
	cmd            *exec.Cmd
	stdout, stderr bytes.Buffer
	ended          chan struct{}
}

func (l lab) commandLine(args ...string) []string {
	return append([]string{l.binary, "--cache=cache", "--out=" + l.out, "--profile=quick", "--jobs=2"}, args...)
}

func (l lab) start(args ...string) *process { return l.spawn(l.commandLine(args...)) }

func (l lab) spawn(line []string) *process {
	l.Helper()
	p := &process{T: l.T, cmd: exec.CommandContext(l.Context(), line[0], line[1:]...), ended: make(chan struct{})}
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr = l.dir, &p.stdout, &p.stderr
	check(l.T, p.cmd.Start())
	go func() {
		_ = p.cmd.Wait() // exits reads the status.
		close(p.ended)
	}()
	return p
}

func (p *process) running() bool {
	select {
	case <-p.ended:
		return false
	default:
		return true
	}
}

// until returns once the condition holds or the process has ended.
func (p *process) until(condition func() bool) {
	for p.running() && !condition() {
		time.Sleep(500 * time.Microsecond)
	}
}

func (p *process) exits(status int) *process {
	p.Helper()
	<-p.ended
	if got := p.cmd.ProcessState.ExitCode(); got != status {
		p.Fatalf("%v: exit status %d, want %d\n%s%s", p.cmd.Args[1:], got, status, &p.stdout, &p.stderr)
	}
	return p
}

func (p *process) says(phrases ...string) {
	p.Helper()
	text := p.stdout.String() + p.stderr.String()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			p.Errorf("%v does not say %q:\n%s", p.cmd.Args[1:], phrase, text)
		}
	}
}

type summary struct{ Ran, Cached, Trials int }

func (p *process) summary() (s summary) {
	p.Helper()
	check(p.T, json.Unmarshal(p.exits(0).stdout.Bytes(), &s))
	return s
}

func (l lab) startRun(args ...string) *process {
	return l.start(append([]string{"run", "--json"}, args...)...)
}

func (l lab) run(args ...string) summary {
	l.Helper()
	return l.startRun(args...).summary()
}

// runs checks the number of stages that a run computes.
func (l lab) runs(stages int, args ...string) *process {
	l.Helper()
	p := l.startRun(args...)
	if s := p.summary(); s.Ran != stages {
		l.Errorf("run %v computed %d stages, want %d", args, s.Ran, stages)
	}
	return p
}

func (l lab) status(args ...string) *process {
	l.Helper()
	return l.start(append([]string{"status"}, args...)...).exits(0)
}

// files lists a folder of the lab, which a process may be changing.
func (l lab) files(folder string) (paths []string) {
	_ = filepath.WalkDir(l.path(folder), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

func (l lab) entries() []string {
	return slices.DeleteFunc(l.files("cache"), func(path string) bool { return !strings.HasSuffix(path, ".entry") })
}

// A snapshot holds the contents of files by name.
type snapshot map[string]string

func (l lab) snapshot(folders ...string) snapshot {
	s := snapshot{}
	for _, folder := range folders {
		for _, path := range l.files(folder) {
			s[filepath.Base(folder)+strings.TrimPrefix(path, l.path(folder))] = read(l.T, path)
		}
	}
	return s
}

// numbers returns the tables and figures. Unlike the report, they do not name the code.
func (l lab) numbers() snapshot { return l.snapshot(l.out+"/tables", l.out+"/figures") }

func (l lab) outputs() snapshot {
	return l.snapshot(l.out+"/tables", l.out+"/figures", l.out+"/report.html")
}

func (l lab) same(got, want snapshot) {
	l.Helper()
	if len(want) == 0 {
		l.Fatal("nothing to compare")
	}
	for name, content := range want {
		if other, ok := got[name]; !ok || other != content {
			l.Errorf("%s is missing or differs", name)
		}
	}
	for name := range got {
		if _, ok := want[name]; !ok {
			l.Errorf("%s should not be there", name)
		}
	}
}

// undisturbed returns a lab in which the files have been run once.
func undisturbed(t *testing.T, files ...string) lab {
	t.Helper()
	l := newLab(t)
	l.run(files...)
	return l
}
