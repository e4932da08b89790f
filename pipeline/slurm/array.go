package slurm

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
)

const (
	// Looks at the queue grow rarer with the array's age, to spare the controller.
	minPause, maxPause = 500 * time.Millisecond, 30 * time.Second
	// maxSilence is how long the controller may fail to answer.
	maxSilence = 5 * time.Minute
)

// The states that matter here. All but the last are squeue's.
const (
	pending    = "PENDING"
	completing = "COMPLETING"
	completed  = "COMPLETED"
	failed     = "FAILED"
	unlisted   = "no longer listed"
)

var (
	// Slurm never starts a held task by itself, so it counts as ended. The last two are reasons that squeue gives for PENDING.
	heldStates  = []string{"REQUEUE_HOLD", "SPECIAL_EXIT", "RESV_DEL_HOLD", "launch failed requeued held", "JobHoldMaxRequeue"}
	finalStates = append([]string{
		completed, failed, unlisted, "BOOT_FAIL", "CANCELLED", "DEADLINE", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT",
	}, heldStates...)
	// Any other state is a wait that the user is told of.
	busyStates = []string{"CONFIGURING", "RUNNING", completing}
)

// An array is one submitted job.
type array struct {
	id     string
	filter []string // selects the run's jobs for squeue and scancel; nil until sbatch is called
	tasks  []*task
}

type task struct {
	id, log string
	sent    int // parcels
	awaited []parcel
	state   string
	ended   time.Time // when it was first seen in a final state
}

// watch returns once nothing more is to be expected of any task.
func (a *array) watch(ctx context.Context, notef func(string, ...any)) error {
	start, answered := time.Now(), time.Now()
	told := map[string]bool{"None": true, "Resources": true, "Priority": true}
	for {
		if err := sleep(ctx, min(max(time.Since(start)/10, minPause), maxPause)); err != nil {
			return err
		}
		listing, err := call(ctx, "", "squeue", slices.Concat(a.filter, []string{"--all", "--array", "--states=all", "--noheader", "--format=%i|%T|%r"})...)
		if err != nil {
			if time.Since(answered) > maxSilence {
				return err
			}
			continue
		}
		answered = time.Now()
		settled, reasons := a.update(listing, answered)
		if settled {
			return nil
		}
		for _, reason := range reasons {
			if !told[reason] {
				told[reason] = true
				notef("slurm: job %s is waiting: %s", a.id, reason)
			}
		}
	}
}

// update takes in a listing of the queue and collects results. It returns whether all tasks are settled, and why some wait.
func (a *array) update(listing string, now time.Time) (settled bool, reasons []string) {
	states := map[string]string{}
	for line := range strings.Lines(listing) {
		fields := strings.SplitN(strings.TrimSpace(line), "|", 3)
		if len(fields) < 3 {
			continue
		}
		id, state, reason := fields[0], fields[1], fields[2]
		switch {
		case state == pending && slices.Contains(heldStates, reason):
			state = reason
		case state == pending:
			reasons = append(reasons, reason)
		case !slices.Contains(busyStates, state) && !slices.Contains(finalStates, state):
			reasons = append(reasons, state)
		}
		states[id] = state
	}
	settled = true
	for _, t := range a.tasks {
		if state, listed := states[t.id]; listed {
			t.state = state
		} else if t.ended.IsZero() {
			t.state = unlisted
		}
		settled = t.collect(now) && settled
	}
	return settled, reasons
}

// collect takes what the task has delivered, and reports whether that is all that it will.
func (t *task) collect(now time.Time) (settled bool) {
	if !slices.Contains(finalStates, t.state) {
		t.ended = time.Time{} // It may have been requeued.
		// A worker goes in order, so one look past its last result is enough.
		for t.state != pending && len(t.awaited) > 0 && t.awaited[0].Arrived() {
			t.awaited = t.awaited[1:]
		}
		return len(t.awaited) == 0 && t.state == completing // A node's cleanup can be slow.
	}
	if t.ended.IsZero() {
		t.ended = now
	}
	t.awaited = slices.DeleteFunc(t.awaited, func(p parcel) bool { return p.Arrived() })
	// A completed task has saved everything, though the files may show late.
	return len(t.awaited) == 0 || t.state != completed || now.Sub(t.ended) > lateFiles
}

func (a *array) delivered() bool {
	return !slices.ContainsFunc(a.tasks, func(t *task) bool { return len(t.awaited) > 0 })
}

func (a *array) holdsTasks() bool {
	return slices.ContainsFunc(a.tasks, func(t *task) bool { return slices.Contains(heldStates, t.state) })
}

// cancel ends the run's jobs. It goes by name, as an interrupted sbatch tells no number.
func (a *array) cancel(ctx context.Context, notef func(string, ...any)) {
	if a.filter == nil {
		return
	}
	if _, err := call(context.WithoutCancel(ctx), "", "scancel", a.filter...); err != nil {
		notef("slurm: %v; jobs may be left, which this cancels: scancel %s", err, strings.Join(a.filter, " "))
	}
}

// lastWords quotes the end of the task's log.
func (t *task) lastWords(ctx context.Context) string {
	text, err := os.ReadFile(t.log)
	for len(text) == 0 && t.state == failed && time.Since(t.ended) < lateFiles && sleep(ctx, minPause) == nil {
		text, err = os.ReadFile(t.log)
	}
	if err != nil {
		return fmt.Sprintf("it left no log at %s: if it started, its node may not share that folder", t.log)
	}
	const most = 600
	return fmt.Sprintf("its log %s ends: %s", t.log, strings.TrimSpace(string(text[max(0, len(text)-most):])))
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(d):
		return nil
	}
}
