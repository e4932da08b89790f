package slurm

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"phaselab/internal/fault"
)

// headroom is how many times slower than estimated a task may be, and still end within its time limit.
const headroom = 4

// Options are the user's choices. Those left empty are Slurm's to make.
type Options struct {
	Partition, Account, Time string
	Args                     []string // further options of sbatch
	MaxTasks                 int      // lowers the cluster's limit on an array
	TaskSeconds              float64  // core-seconds to aim for in a task; required
	Program                  string   // for the nodes to run, in place of a copy of this one
}

// ownOptions are the options of sbatch on which an Executor relies.
var ownOptions = regexp.MustCompile(`^(-[aJQW]|--(array|job-name|quiet|wait|wrap|test-only)(=|$))`)

// limits checks the options and joins them with the cluster's own limits.
func (o Options) limits(ctx context.Context) (limits, error) {
	limit, err := parseTime(o.Time)
	switch {
	case err != nil:
		return limits{}, err
	case o.MaxTasks < 0:
		return limits{}, fault.Input("--max-array-size is %d; it must be positive", o.MaxTasks)
	case !(o.TaskSeconds > 0):
		return limits{}, fault.Input("--task-seconds is %g; it must be positive", o.TaskSeconds)
	}
	for _, arg := range o.Args {
		if !strings.HasPrefix(arg, "-") {
			return limits{}, fault.Input("--sbatch-arg %q is not an option; give each with its value, as in --sbatch-arg=--mem=4G", arg)
		}
		if ownOptions.MatchString(arg) {
			return limits{}, fault.Input("--sbatch-arg %q would keep phaselab from following its jobs", arg)
		}
	}
	for _, program := range []string{"sbatch", "squeue", "scancel", "scontrol"} {
		if _, err := exec.LookPath(program); err != nil {
			return limits{}, fault.Input("--executor slurm needs %s, which is not on the PATH", program)
		}
	}
	config, err := call(ctx, "", "scontrol", "show", "config")
	if err != nil {
		return limits{}, err
	}
	tasks, err := arrayLimit(config)
	if o.MaxTasks > 0 {
		tasks = min(tasks, o.MaxTasks)
	}
	return limits{tasks, o.TaskSeconds, limit / headroom}, err
}

func (o Options) sbatchArgs() []string {
	args := slices.Clone(o.Args)
	for _, option := range [][2]string{{"--partition=", o.Partition}, {"--account=", o.Account}, {"--time=", o.Time}} {
		if option[1] != "" {
			args = append(args, option[0]+option[1])
		}
	}
	return args
}

var arraySetting = regexp.MustCompile(`(?im)(?:^MaxArraySize\s*|\bmax_array_tasks)=\s*(\d{1,9})\b`)

// arrayLimit finds the most tasks of an array in the output of "scontrol show config".
func arrayLimit(config string) (int, error) {
	var found []int
	for _, match := range arraySetting.FindAllStringSubmatch(config, -1) {
		size, _ := strconv.Atoi(match[1]) // The pattern admits only numbers.
		found = append(found, size)
	}
	if len(found) == 0 {
		return 0, fmt.Errorf("scontrol shows no MaxArraySize in %.80q", config)
	}
	if slices.Min(found) == 0 {
		return 0, errors.New("this cluster has job arrays turned off")
	}
	return slices.Min(found), nil
}

var timeFormat = regexp.MustCompile(`^(?:(\d+)-)?(\d+(?::\d+){0,2})$`)

// parseTime returns the seconds that sbatch's --time allows, which are infinite for no limit or none given.
func parseTime(text string) (float64, error) {
	if slices.Contains([]string{"", "UNLIMITED", "INFINITE", "-1"}, strings.ToUpper(text)) {
		return math.Inf(1), nil
	}
	match := timeFormat.FindStringSubmatch(text)
	if match == nil {
		return 0, fault.Input("--time is %q; it must be M, M:S, H:M:S, D-H, D-H:M, D-H:M:S or UNLIMITED", text)
	}
	fields, units := strings.Split(match[2], ":"), []float64{3600, 60, 1}
	if match[1] != "" {
		fields, units = slices.Insert(fields, 0, match[1]), slices.Insert(units, 0, 24*3600)
	} else if len(fields) < 3 {
		units = units[1:]
	}
	var seconds float64
	for i, field := range fields {
		value, _ := strconv.ParseFloat(field, 64) // The pattern admits only numbers.
		seconds += value * units[i]
	}
	if seconds == 0 {
		return math.Inf(1), nil
	}
	return 60 * math.Ceil(seconds/60), nil
}
