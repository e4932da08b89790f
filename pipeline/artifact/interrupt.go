package artifact

import (
	"context"
	"sync"
	"time"

	"phaselab/pipeline"
)

// grace is how long an interrupted command has to stop by itself. Stages that end within it are still saved.
const grace = 250 * time.Millisecond

// untilInterrupted returns when work does, or soon after an interruption, whatever work is doing. That is as safe
// as a kill, which loses no file. Only a cluster's jobs would outlive us, so it waits until those are cancelled.
func (a *App) untilInterrupted(ctx context.Context, work func() error) error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
	}
	a.jobsOut.Lock() // It is never released, so no more go out.
	select {
	case err := <-done:
		return err
	case <-time.After(grace):
		return ctx.Err()
	}
}

// A guardedExecutor holds a lock for as long as it has jobs out.
type guardedExecutor struct {
	pipeline.Executor
	jobsOut *sync.Mutex
}

func (e guardedExecutor) Execute(ctx context.Context, wave []pipeline.Parcel) error {
	e.jobsOut.Lock()
	defer e.jobsOut.Unlock()
	return e.Executor.Execute(ctx, wave)
}
