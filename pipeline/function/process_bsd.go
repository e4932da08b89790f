//go:build unix && !linux

package function

import "syscall"

// apart gives the interpreter a process group, to be ended as a whole.
func apart() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
