package slurm

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"phaselab/internal/fault"
	"phaselab/pipeline"
)

func parcelsOf(seconds []float64) (parcels []parcel) {
	for _, s := range seconds {
		parcels = append(parcels, parcel{Parcel: pipeline.Parcel{Seconds: s}})
	}
	return parcels
}

func TestPackKeepsEveryParcelWithinTheLimits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seconds := rapid.SliceOfN(rapid.Float64Range(0.005, 30), 1, 200).Draw(t, "seconds")
		l := limits{
			rapid.IntRange(1, 20).Draw(t, "tasks"), rapid.Float64Range(0.01, 100).Draw(t, "aim"),
			rapid.SampledFrom([]float64{15, 150, math.Inf(1)}).Draw(t, "limit"),
		}
		tasks, rest := pack(parcelsOf(seconds), l)
		if len(tasks) == 0 || len(tasks) > l.tasks || math.IsInf(l.seconds, 1) && len(rest) > 0 {
			t.Fatalf("%d tasks, and %d parcels left", len(tasks), len(rest))
		}
		for _, task := range tasks {
			var sum float64
			for _, p := range task {
				sum += p.Seconds
			}
			if len(task) > 1 && sum > l.seconds {
				t.Fatalf("a task of %g s", sum)
			}
		}
		if !slices.EqualFunc(slices.Concat(append(tasks, rest)...), seconds, func(p parcel, s float64) bool { return p.Seconds == s }) {
			t.Fatal("parcels were lost, repeated or moved")
		}
	})
}

func TestPackSharesEvenly(t *testing.T) {
	for l, want := range map[limits][]int{
		{1000, 5, math.Inf(1)}:  {4, 4, 4},
		{1000, 60, math.Inf(1)}: {12},
		{2, 1, math.Inf(1)}:     {6, 6},
		{2, 60, 5}:              {5, 5},
	} {
		tasks, _ := pack(parcelsOf(slices.Repeat([]float64{1}, 12)), l)
		if !slices.EqualFunc(tasks, want, func(task []parcel, size int) bool { return len(task) == size }) {
			t.Errorf("%+v: got %v, want sizes %v", l, tasks, want)
		}
	}
}

func TestScriptKeepsPathsAsText(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs sh")
	}
	const odd = "a b'c\"d $HOME %a `id` \\ *\n#SBATCH"
	prefix, program := filepath.Join(t.TempDir(), odd), filepath.Join(t.TempDir(), odd)
	for path, text := range map[string]string{prefix + "7.task": "", program: "#!/bin/sh\nprintf '[%s]' \"$@\"\n"} {
		if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	sh := exec.Command("sh", "-c", script(prefix, program, []string{odd, ""}))
	sh.Env = []string{"SLURM_ARRAY_TASK_ID=7"}
	if output, err := sh.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	got, err := os.ReadFile(prefix + "7.log")
	if want := "[" + odd + "][][--jobs][1][" + prefix + "7.task]"; string(got) != want {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
}

func TestParseTime(t *testing.T) {
	for text, minutes := range map[string]float64{
		"5": 5, "5:01": 6, "2:03:00": 123, "1-2": 1560, "1-2:03": 1563, "1-0:0:30": 1441, "0": math.Inf(1), "": math.Inf(1),
		"UNLIMITED": math.Inf(1), "infinite": math.Inf(1),
	} {
		if got, err := parseTime(text); err != nil || got != 60*minutes {
			t.Errorf("%q: got %g s (%v), want %g minutes", text, got, err, minutes)
		}
	}
}

func TestArrayLimit(t *testing.T) {
	for config, want := range map[string]int{
		"MailProg = x\nMaxArraySize            = 1001\n":                          1001,
		"MaxArraySize = 100001\nSchedulerParameters = defer,max_array_tasks=50\n": 50,
		"MaxArraySize = 0\n": 0,
		"":                   0,
	} {
		if got, err := arrayLimit(config); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q: got %d (%v), want %d", config, got, err, want)
		}
	}
}

func TestBadOptions(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for want, o := range map[string]Options{
		"needs sbatch":     {TaskSeconds: 1, Args: []string{"--wait-all-nodes=1"}},
		"--time":           {TaskSeconds: 1, Time: "1h"},
		"--task-seconds":   {TaskSeconds: math.NaN()},
		"--max-array-size": {TaskSeconds: 1, MaxTasks: -1},
		"not an option":    {TaskSeconds: 1, Args: []string{"--mem", "4G"}},
		"following":        {TaskSeconds: 1, Args: []string{"--array=1-2"}},
	} {
		if _, err := o.limits(t.Context()); !fault.IsInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", o, err, want)
		}
	}
}

func TestWhenATaskIsSettled(t *testing.T) {
	for _, c := range []struct {
		listing        string
		arrived        bool
		atOnce, atLast bool
	}{
		{"9_0|COMPLETED|None\n", true, true, true},
		{"9_0|COMPLETED|None\n", false, false, true}, // The files may show late.
		{"9_0|TIMEOUT|TimeLimit\n", false, true, true},
		{"9_0|REQUEUE_HOLD|JobHeldUser\n", false, true, true},
		{"9_0|SPECIAL_EXIT|JobHeldUser\n", false, true, true},
		{"9_0|RESV_DEL_HOLD|ReservationDeleted\n", false, true, true},
		{"9_0|PENDING|launch failed requeued held\n", false, true, true},
		{"9_0|PENDING|JobHeldAdmin\n", false, false, false},
		{"9_0|SUSPENDED|None\n", false, false, false},
		{"CLUSTER: far\n9_0|PENDING|Priority\n", false, false, false},
		{"8_0|RUNNING|None\n", false, true, true},
	} {
		p := parcel{Parcel: pipeline.Parcel{Arrived: func() bool { return c.arrived }}}
		a, now := array{tasks: []*task{{id: "9_0", awaited: []parcel{p}}}}, time.Now()
		atOnce, _ := a.update(c.listing, now)
		atLast, _ := a.update(c.listing, now.Add(2*lateFiles))
		if atOnce != c.atOnce || atLast != c.atLast {
			t.Errorf("%+v: settled at once %t, at last %t", c, atOnce, atLast)
		}
	}
}

func TestASuspensionIsTold(t *testing.T) {
	var a array
	if _, reasons := a.update("9_0|SUSPENDED|None\n9_1|RUNNING|None\n9_2|FAILED|NonZeroExitCode\n", time.Now()); !slices.Equal(reasons, []string{"SUSPENDED"}) {
		t.Errorf("got %q", reasons)
	}
}

// A mock plays Slurm 20.11 with scripts. Its log has "sN" for each array of N+1 tasks that it took, and "c" for each scancel.
type mock struct {
	tasks   int    // the most in an array
	refusal string // shell that may refuse the array 0-$last
	state   string // of every task
	perTry  int    // parcels that each array saves, of five
}

func (m mock) execute(t *testing.T) (log string, err error) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs sh")
	}
	dir := t.TempDir()
	calls := filepath.Join(dir, "calls")
	for name, text := range map[string]string{
		"scontrol": "echo MaxArraySize = " + strconv.Itoa(m.tasks),
		"sbatch":   "for arg; do last=${arg#--array=0-}; done\n" + m.refusal + "\nprintf s$last >>" + quote(calls) + "; echo 9",
		"squeue":   "echo '9_0|" + m.state + "|None'",
		"scancel":  `case "$*" in *--me*) exit 1;; --user=*) printf 'c ' >>` + quote(calls) + "; esac",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+text+"\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", dir)
	called := func() string {
		text, _ := os.ReadFile(calls) // No file is no call.
		return string(text)
	}
	wave := make([]pipeline.Parcel, 5)
	for i := range wave {
		wave[i] = pipeline.Parcel{Orders: make([]pipeline.Order, 1), Seconds: 1, Arrived: func() bool { return i < m.perTry*strings.Count(called(), "s") }}
	}
	e, err := New(t.Context(), Options{TaskSeconds: 1, Program: "worker"}, Worker[int]{}, dir, t.Logf)
	if err != nil {
		t.Fatal(err)
	}
	err = e.Execute(t.Context(), wave)
	return called(), err
}

func TestWhatIsSubmittedAndCancelled(t *testing.T) {
	const policy = "Batch job submission failed: Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)"
	above := func(tasks int, limit string) string {
		return fmt.Sprintf("[ $last -lt %d ] || { echo %s >&2; exit 1; }", tasks, quote("sbatch: error: "+limit+"\nsbatch: error: "+policy))
	}
	for name, c := range map[string]struct {
		mock
		log, failure string
	}{
		"fruitless tries":       {mock{1, "", "PREEMPTED", 0}, "s0c s0c s0c ", "after 3 tries"},
		"tries with headway":    {mock{1, "", "PREEMPTED", 1}, "s0c s0c s0c s0c s0", ""},
		"held after delivering": {mock{1, "", "SPECIAL_EXIT", 5}, "s0c ", ""},
		"a submit limit":        {mock{9, above(2, "QOSMaxSubmitJobPerUserLimit"), completed, 5}, "s1", ""},
		"a limit with no name":  {mock{9, above(1, ""), completed, 5}, "s0", ""},
		"no room at all":        {mock{9, above(0, "AssocMaxSubmitJobLimit"), completed, 5}, "c ", "AssocMaxSubmitJobLimit"},
		"another limit":         {mock{9, above(2, "QOSMaxWallDurationPerJobLimit"), completed, 5}, "c ", "WallDuration"},
	} {
		log, err := c.execute(t)
		if log != c.log || (err == nil) != (c.failure == "") || !strings.Contains(fmt.Sprint(err), c.failure) {
			t.Errorf("%s: got %v after the calls %q, want %q after %q", name, err, log, c.failure, c.log)
		}
	}
}
