// Package script tests the commands, through the real binary.
package script

import (
	"errors"
	"flag"
	"log"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the expected output of command tests")

// TestMain builds phaselab and puts it first on the path.
func TestMain(m *testing.M) {
	bin, err := os.MkdirTemp("", "script")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(bin)
	if output, err := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-o", bin, "phaselab").CombinedOutput(); err != nil {
		log.Panicf("%v\n%s", err, output)
	}
	if err := os.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH")); err != nil {
		log.Panic(err)
	}
	m.Run()
}

// TestScripts runs the command tests in testdata, each in an empty folder.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           "testdata",
		UpdateScripts: *update,
		Setup:         passInterpreters,
		Condition:     func(language string) (bool, error) { return interpreter(language) != "", nil },
		Cmds:          map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// phaselab runs a command that must end with the status, and returns its standard output.
func phaselab(t *testing.T, status int, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), "phaselab", args...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != status {
		t.Fatalf("%v: %v, want status %d\n%s%s", args, err, status, stdout, &stderr)
	}
	return string(stdout)
}

// exits STATUS COMMAND... runs a command and checks its exit status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		status = exit.ExitCode()
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}
