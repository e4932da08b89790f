//go:build unix

package faults

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// Two users with umask 077 and groups of their own share a cache through a third group. None needs an account.
func TestAGroupSharesACache(t *testing.T) {
	t.Parallel()
	if os.Getuid() != 0 {
		t.Skip("needs root, to play two users")
	}
	const first, second, group = 61001, 61002, 61000
	l := newLab(t)
	check(t, os.Chmod(filepath.Dir(l.dir), 0o755))
	check(t, os.Chmod(l.dir, 0o777))
	copyProgram(t, l.binary, l.path("phaselab"))
	l.binary = l.path("phaselab")
	check(t, os.Mkdir(l.path("cache"), 0o700))
	check(t, os.Chown(l.path("cache"), first, group))
	check(t, os.Chmod(l.path("cache"), 0o770))
	as := func(user uint32, args ...string) string {
		t.Helper()
		l.out = "out" + strconv.Itoa(int(user))
		cmd := exec.CommandContext(t.Context(), "sh", append([]string{"-c", `umask 077; exec "$@"`, "sh"}, l.commandLine(args...)...)...)
		cmd.Dir, cmd.SysProcAttr = l.dir, &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: user, Gid: user, Groups: []uint32{group}}}
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("user %d, %v: %v\n%s", user, args, err, output)
		}
		return string(output)
	}

	as(first, "run", grid)
	shared := l.entries()
	makeOld(t, shared...)
	check(t, os.Chmod(shared[0], 0o640)) // as if it had been copied in
	if output := as(second, "run", grid, "--json"); !strings.Contains(output, `"ran": 0`) {
		t.Errorf("the second user recomputed:\n%s", output)
	}
	for _, path := range shared {
		if info, err := os.Stat(path); err != nil || time.Since(info.ModTime()) > time.Hour {
			t.Errorf("the use of %s was not recorded (%v)", path, err)
		}
	}

	for _, path := range shared { // The folders stay the first user's.
		check(t, os.Remove(path))
	}
	as(second, "run", grid)
	makeOld(t, l.entries()...)
	as(first, "cache", "prune", "--older-than", "30d")
	if left := l.entries(); len(left) > 0 {
		t.Errorf("%d entries were not pruned", len(left))
	}
}
