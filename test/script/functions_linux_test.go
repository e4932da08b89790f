package script

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

func TestCtrlCLeavesNoProcess(t *testing.T) {
	if interpreter("python") == "" {
		t.Skip("no Python with NumPy")
	}
	s := newStudy(t, "my.toml", "functions.f = 'f.py:trial'\nsetting.n = 1\nrow = [{measure = 'f'}]", "f.py", `
import os, subprocess
def trial(seed, n):
    child = subprocess.Popen(["sleep", "600"])
    print("pids", os.getpid(), child.pid)
    child.wait()
`)
	cmd := exec.CommandContext(t.Context(), "phaselab", s.args("run")...)
	stderr, err := cmd.StderrPipe()
	if err != nil || cmd.Start() != nil {
		t.Fatal("phaselab did not start", err)
	}
	line, _ := bufio.NewReader(stderr).ReadString('\n')
	pids, printed := strings.CutPrefix(line, "pids ")
	if err := cmd.Process.Signal(os.Interrupt); err != nil || !printed || cmd.Wait() == nil {
		t.Fatal("the run was not interrupted:", line, err)
	}
	for pid := range strings.FieldsSeq(pids) {
		for deadline := time.Now().Add(time.Minute); ; time.Sleep(time.Millisecond) {
			if status, err := os.ReadFile("/proc/" + pid + "/status"); err != nil || strings.Contains(string(status), "(zombie)") {
				break
			}
			if time.Now().After(deadline) {
				t.Fatalf("process %s was left behind", pid)
			}
		}
	}
}
