//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"
)

type bench struct{ python, scratch string }

// A cost is what one process used.
type cost struct {
	wall, cpu      float64 // seconds
	megabytes      float64
	stdout, stderr []byte
}

func (c cost) String() string {
	return fmt.Sprintf("%.3g s, %.3g core-s, %.0f MB", c.wall, c.cpu, c.megabytes)
}

func measure(cmd *exec.Cmd) cost {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		log.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	state := cmd.ProcessState
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return cost{time.Since(start).Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), peak / 1e6, stdout.Bytes(), stderr.Bytes()}
}

// folder returns a new empty folder, and so a cold cache.
func (b *bench) folder() string {
	dir, err := os.MkdirTemp(b.scratch, "")
	check(err)
	return dir
}

// phaselab runs the binary in dir.
func phaselab(dir, format string, args ...any) cost {
	binary, err := filepath.Abs("bin/phaselab")
	check(err)
	cmd := exec.Command(binary, strings.Fields(fmt.Sprintf(format, args...))...)
	cmd.Dir = dir
	return measure(cmd)
}

// A runSummary is what run prints with --json.
type runSummary struct {
	Trials int
	Work   float64 `json:"work_seconds"`
	Chain  float64 `json:"chain_seconds"`
}

func summaryOf(run cost) (s runSummary) {
	check(json.Unmarshal(run.stdout, &s))
	return s
}

type peerTimes struct {
	Milliseconds float64                                         `json:"ms_per_trial"`
	CoreSeconds  struct{ Table1, Table2, Table3, Total float64 } `json:"core_seconds"`
}

func (b *bench) peer(format string, args ...any) peerTimes {
	var times peerTimes
	check(json.Unmarshal(measure(exec.Command(b.python, strings.Fields("test/bench/peer.py "+fmt.Sprintf(format, args...))...)).stdout, &times))
	return times
}
