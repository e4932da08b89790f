package function

import (
	"context"
	"fmt"
	"sync"
)

// A Pool starts an interpreter whenever a function is called and none of its own is idle. It is safe for concurrent use.
type Pool struct {
	// Scripts says where each function is.
	Scripts map[Function]Script
	// Printed is given each line that a function prints.
	Printed func(line string)

	mu   sync.Mutex
	idle map[loaded][]*worker
}

// loaded is what a worker has loaded.
type loaded struct{ folder, sum, name string }

type poolKey struct{}

// In returns a context in which functions are called in the pool. Without one, no user's code can run.
func (p *Pool) In(ctx context.Context) context.Context { return context.WithValue(ctx, poolKey{}, p) }

func (p *Pool) call(ctx context.Context, f Function, seed int32, arguments []Argument) (Answer, error) {
	script, known := p.Scripts[f]
	if !known {
		return Answer{}, fmt.Errorf("%s is not one of this run's functions", f)
	}
	key := loaded{script.Folder, script.Sum, f.Name}
	w := p.take(key)
	if w == nil {
		var err error
		if w, err = start(ctx, script, f.Name, p.Printed); err != nil {
			return Answer{}, fmt.Errorf("%s: %w", f, err)
		}
	}
	answer, err := w.call(ctx, seed, arguments)
	if err != nil {
		w.close()
		return answer, fmt.Errorf("%s: %w", f, err)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.idle == nil {
		p.idle = map[loaded][]*worker{}
	}
	p.idle[key] = append(p.idle[key], w)
	return answer, nil
}

func (p *Pool) take(key loaded) (w *worker) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if idle := p.idle[key]; len(idle) > 0 {
		w, p.idle[key] = idle[len(idle)-1], idle[:len(idle)-1]
	}
	return w
}

// Close ends the interpreters, at once if the context is done. No call may be in progress.
func (p *Pool) Close(ctx context.Context) {
	var closing sync.WaitGroup
	for _, workers := range p.idle {
		for _, w := range workers {
			closing.Go(func() {
				defer context.AfterFunc(ctx, w.kill)()
				w.close()
			})
		}
	}
	closing.Wait()
	p.idle = nil
}
