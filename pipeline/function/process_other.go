//go:build !unix

package function

import "syscall"

func apart() *syscall.SysProcAttr { return nil }

func (w *worker) kill() { _ = w.process.Process.Kill() }
