//go:build unix

package function

import "syscall"

// kill ends the interpreter and all that it has started.
func (w *worker) kill() { _ = syscall.Kill(-w.process.Process.Pid, syscall.SIGKILL) }
