package pipeline

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"sync"
	"time"

	"phaselab/internal/fault"
	"phaselab/internal/memory"
	"phaselab/pipeline/reads"
)

// A Runner brings graphs up to date. It is not safe for concurrent use.
type Runner struct {
	Cache Cache
	Jobs  int // stages computed at once; at least 1
	// Memory bounds the summed Bytes of the stages in flight, though one may always run. Zero is no bound.
	Memory float64
	// Capacity is the memory that there is for stages. One that needs more is refused. Zero is no bound.
	Capacity float64
	// Progress, if set, is told the estimated core-seconds done and left after each task.
	Progress func(done, left float64)
	// Damaged, if set, is told of each broken entry as Load or Run comes upon it.
	Damaged func(description string)
	// Executor, if set, is sent the costly sources in waves, each time that nothing else is left to do.
	Executor Executor
	// SendAll sends even a wave whose estimate is too short to be worth the wait.
	SendAll bool

	Stats Stats
}

// Stats counts what a Runner has done.
type Stats struct {
	Ran, Cached int     // stages
	Units       int     // of the Counted stages that ran
	Seconds     float64 // the estimates of the stages that ran

	// Work is the time that the stages took here, and Chain that of the longest series in which each needed the last.
	// No number of cores can finish in less than Chain.
	Work, Chain time.Duration
}

func (s *Stats) addTime(t *task, before time.Duration) {
	s.Work += t.took
	for _, n := range t.nodes {
		n.chain = max(n.chain, before) + t.took
		s.Chain = max(s.Chain, n.chain)
	}
}

// Load takes from the cache every result that it can, and computes nothing.
func (r *Runner) Load(g *Graph) error { return r.load(g, true) }

// Peek is Load without marking any entry as used.
func (r *Runner) Peek(g *Graph) error { return r.load(g, false) }

func (r *Runner) load(g *Graph, use bool) error {
	for g.err == nil && len(g.ready) > 0 {
		ready := g.ready
		g.ready = nil
		r.inParallel(len(ready), func(i int) {
			if n := ready[i]; n.advance == nil {
				r.lookUp(n, use)
			}
		})
		for _, n := range ready {
			switch {
			case n.advance != nil:
				if err := n.advance(); err != nil {
					return err
				}
			case n.miss == nil:
				r.Stats.Cached++
				g.finish(n)
			default:
				n.state = missed
				g.missing = append(g.missing, n)
				if damage, ok := n.damage(); ok && use && r.Damaged != nil {
					r.Damaged(damage)
				}
			}
		}
	}
	return g.err
}

// lookUp fills in a node from its entry, which is a miss if a file that the stage read has changed.
func (r *Runner) lookUp(n *node, use bool) {
	r.fetch(n, use)
	if n.miss == nil && len(n.reads) > 0 {
		n.miss = r.Cache.home().Check(n.reads)
	}
}

func (r *Runner) fetch(n *node, use bool) {
	recipe := n.recipe()
	n.key = recipe.key()
	e, file, miss := r.Cache.get(n.key, recipe, use)
	n.miss = miss
	if miss == nil {
		n.payload, n.content, n.platform, n.reads, n.file = e.Payload, e.Content, e.Platform, e.Reads, file
	}
}

func (r *Runner) inParallel(count int, do func(i int)) {
	workers := min(max(r.Jobs, 1), count)
	var wg sync.WaitGroup
	for w := range workers {
		wg.Go(func() {
			for i := w; i < count; i += workers {
				do(i)
			}
		})
	}
	wg.Wait()
}

// Run computes every result that the cache lacks. After a failure it starts nothing
// more; whatever had finished stays in the cache.
func (r *Runner) Run(ctx context.Context, g *Graph) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var (
		queue    taskQueue
		wave     []*task
		finished = make(chan *task)
		running  int
		bytes    float64
		before   = r.Stats.Chain // of earlier runs, which every stage of this one waited for
	)
	for {
		if ctx.Err() == nil {
			if err := r.Load(g); err != nil {
				cancel(err)
			}
			here, away := r.setAside(batched(g.missing))
			if err := r.checkFit(here); err != nil {
				cancel(err)
			}
			queue.push(here)
			g.missing, wave = nil, append(wave, away...)
		}
		if ctx.Err() == nil && running == 0 && queue.next() == nil && len(wave) > 0 {
			kept, err := r.send(ctx, g, wave)
			if err := cmp.Or(err, r.checkFit(kept)); err != nil {
				return err
			}
			queue.push(kept)
			wave = nil
			continue
		}
		for ctx.Err() == nil && running < max(r.Jobs, 1) {
			t := queue.next()
			if t == nil || running > 0 && r.Memory > 0 && bytes+t.bytes > r.Memory {
				break
			}
			queue.pop()
			running, bytes = running+1, bytes+t.bytes
			go func() {
				start := time.Now()
				t.err = r.execute(ctx, t)
				t.took = time.Since(start)
				finished <- t
			}()
		}
		if running == 0 {
			return context.Cause(ctx)
		}
		t := <-finished
		running, bytes = running-1, bytes-t.bytes
		if t.err != nil {
			cancel(t.err)
			continue
		}
		r.Stats.addTime(t, before)
		r.record(g, t)
	}
}

// CheckFit refuses a loaded graph with a stage that is too large to compute here.
func (r *Runner) CheckFit(g *Graph) error {
	here, _ := r.setAside(batched(g.missing))
	return r.checkFit(here)
}

func (r *Runner) checkFit(tasks []*task) error {
	for _, t := range tasks {
		if r.Capacity > 0 && t.bytes > r.Capacity {
			return fault.Input("%s needs %s of memory, and only %s can be spared here", t.nodes[0].label, memory.Size(t.bytes), memory.Size(r.Capacity))
		}
	}
	return nil
}

func (r *Runner) record(g *Graph, t *task) {
	r.Stats.Units += t.units
	for _, n := range t.nodes {
		if n.miss == nil {
			r.Stats.Cached++
		} else {
			r.Stats.Ran++
			r.Stats.Seconds += n.seconds
		}
		g.finish(n)
	}
	if r.Progress != nil {
		r.Progress(r.Stats.Seconds, g.SecondsLeft())
	}
}

// execute computes and saves those of a task's nodes that no other process has saved meanwhile.
func (r *Runner) execute(ctx context.Context, t *task) error {
	var batch []*node
	for _, n := range t.nodes {
		r.lookUp(n, true)
		if n.miss != nil {
			batch = append(batch, n)
		}
	}
	if len(batch) == 0 {
		return nil
	}
	ctx, filesRead := reads.Collect(ctx)
	products, err := batch[0].compute(ctx, batch)
	if err != nil {
		return fmt.Errorf("%s: %w", batch[0].label, err)
	}
	read := filesRead()
	if len(read) > 0 {
		read = r.Cache.home().Keep(read)
	}
	for i, n := range batch {
		n.payload, n.content, n.platform = products[i].payload, sha256.Sum256(products[i].payload), platform()
		n.reads = read
		t.units += products[i].units
		if n.file, err = r.Cache.put(n.key, entry{n.label, n.platform, n.recipe(), n.content, n.payload, n.reads}); err != nil {
			return fmt.Errorf("%s: %w", n.label, err)
		}
	}
	return nil
}
