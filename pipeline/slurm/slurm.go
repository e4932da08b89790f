// Package slurm is a pipeline.Executor that sends each wave to Slurm as a job array.
//
// Slurm does the scheduling, and the cache carries the results back. This package packs
// parcels into tasks, watches them end, and submits again what they left undone.
package slurm

import (
	"context"
	"crypto/rand"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"time"

	"phaselab/pipeline"
)

const (
	// maxTries bounds how often one parcel is submitted in a task that delivers nothing.
	maxTries = 3
	// lateFiles is how long a shared file system may take to show a file. NFS caches a folder for up to 60 s.
	lateFiles = 90 * time.Second
	// cleanUp is how long an array's tasks may still count against a limit once they have ended.
	cleanUp, resubmitPause = 90 * time.Second, 2 * time.Second
)

// An Executor is a connection to the cluster for one run. S is its Worker's type of setup.
type Executor[S any] struct {
	options Options
	limits  limits
	worker  Worker[S]
	notef   func(format string, args ...any)

	name      string   // of the run's jobs
	dir       string   // of their files; made when first needed
	self      *os.File // this program, held open so that a rebuild cannot replace it
	arrays    int
	lastEnded time.Time // when the latest array had settled
	failed    bool
}

var _ pipeline.Executor = (*Executor[struct{}])(nil)

// New checks the options and asks Slurm for its limits. Shared is the absolute path of a folder that the nodes see too.
func New[S any](ctx context.Context, options Options, worker Worker[S], shared string, notef func(string, ...any)) (*Executor[S], error) {
	limits, err := options.limits(ctx)
	if err != nil {
		return nil, err
	}
	id := rand.Text()[:10]
	e := &Executor[S]{options: options, limits: limits, worker: worker, notef: notef, name: "phaselab-" + id, dir: filepath.Join(shared, "slurm-"+id)}
	if options.Program != "" {
		e.options.Program, err = filepath.Abs(options.Program)
		if _, err := os.Stat(e.options.Program); err != nil {
			notef("slurm: the worker %s is not on this machine; tasks will fail unless the nodes have it", e.options.Program)
		}
		return e, err
	}
	path, err := os.Executable()
	if err == nil {
		e.self, err = os.Open(path)
	}
	e.options.Program = e.programCopy()
	return e, err
}

// Close removes the run's files, except for the logs of a failed one.
func (e *Executor[S]) Close() {
	// Litter is no reason to fail a run.
	if e.self != nil {
		_ = e.self.Close()
	}
	if e.failed {
		_ = os.Remove(e.programCopy())
	} else {
		_ = os.RemoveAll(e.dir)
	}
}

// A parcel remembers how often it was submitted in vain.
type parcel struct {
	pipeline.Parcel
	tries int
}

// Execute submits arrays, one at a time, until the whole wave is in the cache. It leaves no job behind.
func (e *Executor[S]) Execute(ctx context.Context, wave []pipeline.Parcel) error {
	todo := make([]parcel, len(wave))
	for i, p := range wave {
		todo[i].Parcel = p
	}
	for len(todo) > 0 {
		a, rest, err := e.submitSome(ctx, todo)
		if err == nil {
			err = a.watch(ctx, e.notef)
			e.lastEnded = time.Now()
		}
		if err != nil || !a.delivered() || a.holdsTasks() { // Slurm may yet requeue a task that it shows as ended.
			a.cancel(ctx, e.notef)
		}
		if err != nil {
			return err
		}
		if todo, err = e.undone(ctx, a); err != nil {
			return err
		}
		todo = append(todo, rest...)
	}
	return nil
}

// undone returns what an array's tasks did not deliver, or an error if some of it has had its last try.
func (e *Executor[S]) undone(ctx context.Context, a *array) (again []parcel, err error) {
	var example *task
	for _, t := range a.tasks {
		for _, p := range t.awaited {
			if len(t.awaited) == t.sent { // A task that made headway was only cut short.
				p.tries++
			}
			if p.tries == maxTries {
				e.failed = true
				return nil, fmt.Errorf("%s is not done after %d tries; Slurm task %s ended (%s), and %s", p.Orders[0].Label, maxTries, t.id, t.state, t.lastWords(ctx))
			}
			again, example = append(again, p), t
		}
	}
	if example != nil {
		e.notef("slurm: task %s ended (%s); resubmitting what job %s left undone", example.id, example.state, a.id)
	}
	return again, nil
}

// limits bounds one array.
type limits struct {
	tasks   int
	aim     float64 // core-seconds in a task, if there are tasks enough
	seconds float64 // most core-seconds in a task; may be infinite
}

// pack deals parcels, in order, into tasks of about equal work. The rest must wait for another array.
// A parcel that alone is over the limit gets a task to itself.
func pack(parcels []parcel, l limits) (tasks [][]parcel, rest []parcel) {
	var left float64
	for _, p := range parcels {
		left += p.Seconds
	}
	for len(parcels) > 0 && len(tasks) < l.tasks {
		count := max(1, min(float64(l.tasks-len(tasks)), math.Ceil(left/l.aim)))
		size, seconds := 1, parcels[0].Seconds
		for ; size < len(parcels) && seconds+parcels[size].Seconds <= l.seconds; size++ {
			if count > 1 && seconds+parcels[size].Seconds/2 > left/count {
				break
			}
			seconds += parcels[size].Seconds
		}
		tasks, parcels, left = append(tasks, parcels[:size]), parcels[size:], left-seconds
	}
	return tasks, parcels
}
