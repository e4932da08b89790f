//go:build slurm && linux

package faults

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

const maxArraySize = 3

const slurmConf = `ClusterName=test
SlurmctldHost=%[1]s(%[2]s)
SlurmctldPort=%[4]d
SlurmdPort=%[5]d
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=%[3]s/munge.sock
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
AccountingStorageType=accounting_storage/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
MaxArraySize=%[6]d
SlurmdParameters=config_overrides
ReturnToService=1
StateSaveLocation=%[3]s
SlurmdSpoolDir=%[3]s/spool
SlurmctldPidFile=%[3]s/slurmctld.pid
SlurmdPidFile=%[3]s/slurmd.pid
NodeName=%[1]s NodeAddr=%[2]s CPUs=2 State=UNKNOWN
PartitionName=main Nodes=ALL Default=YES MaxTime=INFINITE State=UP
PartitionName=other Nodes=ALL MaxTime=INFINITE State=UP
`

// startSlurm runs a cluster of one node, on loopback, until the test ends. All of Slurm's commands then talk to it alone.
func startSlurm(t *testing.T) {
	t.Helper()
	if os.Geteuid() != 0 {
		t.Fatal("slurmd needs root")
	}
	host, address := loopbackHost(t)
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	ports := freePorts(t, address)
	write(t, in("slurm.conf"), fmt.Sprintf(slurmConf, host, address, dir, ports[0], ports[1], maxArraySize))
	write(t, in("cgroup.conf"), "CgroupPlugin=cgroup/v1\n")
	check(t, os.Mkdir(in("spool"), 0o755))
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if prefix, _, _ := strings.Cut(name, "_"); slices.Contains([]string{"SLURM", "SBATCH", "SQUEUE", "SCANCEL"}, prefix) {
			t.Setenv(name, "") // to have it restored
			check(t, os.Unsetenv(name))
		}
	}
	t.Setenv("SLURM_CONF", in("slurm.conf"))

	output(t, "mungekey", "-c", "-f", "-k", in("munge.key"))
	startDaemon(t, dir, "munged", "-F", "-f", "--key-file="+in("munge.key"), "--socket="+in("munge.sock"),
		"--pid-file="+in("munged.pid"), "--seed-file="+in("seed"))
	eventually(t, "munged listens", func() bool { return exists(in("munge.sock")) })
	startDaemon(t, dir, "slurmctld", "-D")
	startDaemon(t, dir, "slurmd", "-D")
	eventually(t, "the node is idle", func() bool { return strings.Contains(output(t, "sinfo", "--noheader", "--format=%T"), "idle") })
	t.Cleanup(func() {
		output(t, "scancel", "--me")
		awaitEmptyQueue(t)
	})
}

// loopbackHost returns the host's name and address. The daemons listen wherever that name leads.
func loopbackHost(t *testing.T) (host, address string) {
	t.Helper()
	name, err := os.Hostname()
	check(t, err)
	host, _, _ = strings.Cut(name, ".")
	for _, name := range []string{name, host} {
		ips, err := net.DefaultResolver.LookupIP(t.Context(), "ip4", name)
		if err != nil || slices.ContainsFunc(ips, func(ip net.IP) bool { return !ip.IsLoopback() }) {
			t.Fatalf("not starting Slurm: the host name %s must resolve to loopback alone, but gives %v (error: %v)", name, ips, err)
		}
		address = ips[0].String()
	}
	return host, address
}

func freePorts(t *testing.T, address string) (ports [2]int) {
	t.Helper()
	for i := range ports {
		listener, err := net.Listen("tcp", address+":0")
		check(t, err)
		defer listener.Close()
		ports[i] = listener.Addr().(*net.TCPAddr).Port
	}
	return ports
}

func startDaemon(t *testing.T, dir, name string, args ...string) {
	t.Helper()
	log, err := os.Create(filepath.Join(dir, name+".log"))
	check(t, err)
	defer log.Close()
	daemon := exec.Command(name, args...)
	daemon.Dir, daemon.Stdout, daemon.Stderr = dir, log, log
	daemon.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} // in case the test itself is killed
	check(t, daemon.Start())
	t.Cleanup(func() {
		_ = daemon.Process.Signal(syscall.SIGTERM) // It may have died, as its log will say.
		defer time.AfterFunc(5*time.Second, func() { _ = daemon.Process.Kill() }).Stop()
		_ = daemon.Wait()
		if t.Failed() {
			text := read(t, log.Name())
			t.Logf("%s: ...%s", name, text[max(0, len(text)-1000):])
		}
	})
}

func output(t *testing.T, name string, args ...string) string {
	t.Helper()
	text, err := exec.Command(name, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", name, args, err, text)
	}
	return strings.TrimSpace(string(text))
}

func eventually(t *testing.T, what string, condition func() bool) {
	t.Helper()
	for start := time.Now(); !condition(); time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// queue lists the tasks in the given states, each with the given fields.
func queue(t *testing.T, states, format string) []string {
	t.Helper()
	return strings.Fields(output(t, "squeue", "--array", "--noheader", "--states="+states, "--format="+format))
}

func awaitEmptyQueue(t *testing.T) {
	t.Helper()
	eventually(t, "the queue is empty", func() bool { return len(queue(t, "pending,running,completing", "%i")) == 0 })
}
