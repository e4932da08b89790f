package pipeline

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"
	"golang.org/x/sys/cpu"
)

// platform names all that changes the last bits of package math and of compiled arithmetic.
var platform = sync.OnceValue(func() string {
	name := fmt.Sprintf("%s/%s fma=%t", runtime.GOOS, runtime.GOARCH, cpu.X86.HasFMA)
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "GOAMD64" {
				return name + " " + setting.Value
			}
		}
	}
	return name
})

// roundingError is the difference, relative or absolute, allowed in an entry from another platform.
const roundingError = 1e-8

// A Sample is cached stages to recompute.
type Sample struct{ nodes []*node }

// Sample picks up to perGroup of each group's cached stages, by seed.
func (g *Graph) Sample(perGroup int, seed uint64) Sample {
	order := map[*node][sha256.Size]byte{}
	var cached []*node
	for _, n := range g.nodes {
		if n.state == done && n.advance == nil {
			order[n], cached = sha256.Sum256(fmt.Append(n.key[:], seed)), append(cached, n)
		}
	}
	slices.SortFunc(cached, func(a, b *node) int {
		x, y := order[a], order[b]
		return bytes.Compare(x[:], y[:])
	})
	taken := map[string]int{}
	return Sample{slices.DeleteFunc(cached, func(n *node) bool {
		taken[n.label.Group]++
		return taken[n.label.Group] > perGroup
	})}
}

// Len returns the number of stages.
func (s Sample) Len() int { return len(s.nodes) }

// Seconds estimates the core-seconds of recomputing them.
func (s Sample) Seconds() (seconds float64) {
	for _, n := range s.nodes {
		seconds += n.seconds
	}
	return seconds
}

// A Mismatch is a cached result that its stage does not give again.
type Mismatch struct {
	Stage string `json:"stage"`
	File  string `json:"file"`
}

// Verify recomputes a sample and compares. It changes nothing in the cache.
func (r *Runner) Verify(ctx context.Context, sample Sample) ([]Mismatch, error) {
	tasks := batched(sample.nodes)
	if err := r.checkFit(tasks); err != nil {
		return nil, err
	}
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(max(r.Jobs, 1))
	memory := semaphore.NewWeighted(int64(r.Memory))
	var (
		mu         sync.Mutex
		mismatches []Mismatch
		done, all  = 0.0, sample.Seconds()
	)
	for _, t := range tasks {
		workers.Go(func() error {
			share := int64(min(t.bytes, r.Memory))
			if err := memory.Acquire(ctx, share); err != nil {
				return err
			}
			defer memory.Release(share)
			products, err := t.nodes[0].compute(ctx, t.nodes)
			if err != nil {
				return fmt.Errorf("%s: %w", t.nodes[0].label, err)
			}
			mu.Lock()
			defer mu.Unlock()
			for i, n := range t.nodes {
				if !n.matches(products[i].payload) {
					mismatches = append(mismatches, Mismatch{n.label.String(), r.Cache.place(n.key)})
				}
			}
			done += t.seconds
			if r.Progress != nil {
				r.Progress(done, all-done)
			}
			return nil
		})
	}
	err := workers.Wait()
	slices.SortFunc(mismatches, func(a, b Mismatch) int { return cmp.Compare(a.Stage, b.Stage) })
	return mismatches, err
}

func (n *node) matches(payload []byte) bool {
	if same := bytes.Equal(payload, n.payload); same || n.platform == platform() {
		return same
	}
	cached, errCached := decode[any](n.payload)
	fresh, errFresh := decode[any](payload)
	return errCached == nil && errFresh == nil && nearlyEqual(cached, fresh)
}

// nearlyEqual walks two decoded results whose type is not known here.
func nearlyEqual(a, b any) bool {
	switch a := a.(type) {
	case float64:
		b, ok := b.(float64)
		scale := min(max(1, math.Abs(a)), math.MaxFloat64)
		return ok && (a == b || math.IsNaN(a) && math.IsNaN(b) || math.Abs(a-b) <= roundingError*scale)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, nearlyEqual)
	case map[any]any:
		b, ok := b.(map[any]any)
		for field, value := range a {
			ok = ok && nearlyEqual(value, b[field])
		}
		return ok && len(a) == len(b)
	case []byte:
		_, ok := b.([]byte)
		return ok // A rendered file has no notion of rounding error.
	}
	return reflect.DeepEqual(a, b)
}
