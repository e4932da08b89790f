package function

import "syscall"

// apart gives the interpreter a process group, to be ended as a whole, and has it die with this program.
func apart() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
