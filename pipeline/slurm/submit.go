package slurm

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fxamacker/cbor/v2"

	"phaselab/internal/atomicfile"
	"phaselab/pipeline"
)

// A Worker is how a node computes a task: it runs the program with Args, --jobs and the file of a [Task].
type Worker[S any] struct {
	Args  []string
	Setup S
}

// A Task is one worker's share of an array.
type Task[S any] struct {
	Setup  S
	Orders []pipeline.Order
}

// ReadTask reads the file that a worker was given.
func ReadTask[S any](path string) (task Task[S], err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return task, err
	}
	// A path in the setup need not be UTF-8.
	decoding, err := cbor.DecOptions{MaxArrayElements: 1 << 30, UTF8: cbor.UTF8DecodeInvalid}.DecMode()
	if err == nil {
		err = decoding.Unmarshal(data, &task)
	}
	if err != nil {
		return task, fmt.Errorf("%s is not a task for this worker: %w", path, err)
	}
	return task, nil
}

func (e *Executor[S]) programCopy() string { return filepath.Join(e.dir, "phaselab") }

// copyProgram puts this program where the nodes can reach it.
func (e *Executor[S]) copyProgram() error {
	program, err := io.ReadAll(e.self)
	if err == nil {
		err = atomicfile.Write(e.programCopy(), program)
	}
	if err != nil {
		return err
	}
	return os.Chmod(e.programCopy(), 0o755)
}

var submitted = regexp.MustCompile(`(?m)^(\d+)(?:;(\S+))?$`)

// Slurm answers every breach of an account's limits with policyRefusal. It may also name the limit, as in AssocMaxSubmitJobLimit.
var (
	policyRefusal = regexp.MustCompile(`violates accounting/QOS policy`)
	namedLimit    = regexp.MustCompile(`\b(Assoc|QOS|Max)[A-Z]\w+`)
)

// mayBeSubmitLimit reports whether sbatch could have refused because it counts each task of an array as a job.
func mayBeSubmitLimit(err error) bool {
	if err == nil {
		return false
	}
	name := namedLimit.FindString(err.Error())
	return strings.Contains(name, "Submit") || name == "" && policyRefusal.MatchString(err.Error())
}

// submitSome sends as many of the parcels as one array may hold, and returns the rest.
// It halves the arrays, for the rest of the run, until Slurm takes one.
func (e *Executor[S]) submitSome(ctx context.Context, todo []parcel) (*array, []parcel, error) {
	for {
		packed, rest := pack(todo, e.limits)
		a, err := e.submit(ctx, packed)
		switch {
		case !mayBeSubmitLimit(err):
			return a, rest, err
		case time.Since(e.lastEnded) < cleanUp && len(packed) == 1:
			if err := sleep(ctx, resubmitPause); err != nil {
				return a, rest, err
			}
		case len(packed) == 1:
			return a, rest, err
		default:
			e.limits.tasks = len(packed) / 2
			e.notef("slurm: %d tasks are more than this account may submit; trying %d", len(packed), e.limits.tasks)
		}
	}
}

// submit sends one array. Even with an error it returns the array, which Slurm may have accepted.
func (e *Executor[S]) submit(ctx context.Context, packed [][]parcel) (*array, error) {
	a := &array{}
	e.arrays++
	if e.arrays == 1 && e.self != nil {
		if err := e.copyProgram(); err != nil {
			return a, err
		}
	}
	prefix, stages := filepath.Join(e.dir, strconv.Itoa(e.arrays)+"-"), 0
	for i, parcels := range packed {
		file := Task[S]{Setup: e.worker.Setup}
		for _, p := range parcels {
			file.Orders = append(file.Orders, p.Orders...)
		}
		data, err := cbor.Marshal(file)
		if err == nil {
			err = atomicfile.Write(prefix+strconv.Itoa(i)+".task", data)
		}
		if err != nil {
			return a, err
		}
		a.tasks = append(a.tasks, &task{sent: len(parcels), awaited: parcels, log: prefix + strconv.Itoa(i) + ".log"})
		stages += len(file.Orders)
	}

	a.filter = []string{"--user=" + strconv.Itoa(os.Getuid()), "--name=" + e.name} // Before Slurm 22.05, scancel has no --me.
	// The script opens its own log: no pattern of sbatch's can spell a path that holds a backslash.
	args := slices.Concat([]string{"--output=/dev/null"}, e.options.sbatchArgs(),
		[]string{"--parsable", "--job-name=" + e.name, fmt.Sprintf("--array=0-%d", len(packed)-1)})
	answer, err := call(ctx, script(prefix, e.options.Program, e.worker.Args), "sbatch", args...)
	if err != nil {
		return a, err
	}
	match := submitted.FindStringSubmatch(answer)
	if match == nil {
		return a, fmt.Errorf("sbatch printed %q, not a job's number", answer)
	}
	a.id = match[1]
	if match[2] != "" {
		a.filter = append(a.filter, "--clusters="+match[2])
	}
	for i, t := range a.tasks {
		t.id = a.id + "_" + strconv.Itoa(i)
	}
	e.notef("slurm: submitted job %s (tasks: %d, stages: %d)", a.id, len(packed), stages)
	return a, nil
}

// script returns the batch script of an array whose tasks' files start with prefix.
func script(prefix, program string, args []string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = quote(arg)
	}
	return fmt.Sprintf(`#!/bin/sh
task=%s$SLURM_ARRAY_TASK_ID
program=%s
waited=0
until [ -r "$task.task" ] && [ -e "$program" ] || [ $waited -ge %.0f ]; do
	sleep 1
	waited=$((waited + 1))
done
exec >>"$task.log" 2>&1
exec "$program" %s --jobs "${SLURM_CPUS_PER_TASK:-1}" "$task.task"
`, quote(prefix), quote(program), lateFiles.Seconds(), strings.Join(words, " "))
}

// quote makes any text one word of the shell.
func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// strayVariable matches the variables that would filter squeue or scancel, hold up sbatch, or tell a task of CPUs that it lacks.
var strayVariable = regexp.MustCompile(`^(SQUEUE_|SCANCEL_|SBATCH_WAIT=|SLURM_CPUS_PER_TASK=)`)

// call runs one of Slurm's commands and returns its output.
func call(ctx context.Context, input, program string, args ...string) (string, error) {
	var complaint strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &complaint
	cmd.Env = slices.DeleteFunc(os.Environ(), strayVariable.MatchString)
	// An interrupted sbatch gets time to finish, so that its job is there to be cancelled.
	cmd.Cancel, cmd.WaitDelay = nil, 5*time.Second
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s failed: %s", program, cmp.Or(strings.TrimSpace(complaint.String()), err.Error()))
	}
	return string(output), nil
}
