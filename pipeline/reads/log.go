package reads

import (
	"context"
	"sync"
)

// A Log is all that one process has read. Each of its answers may rest on any of that, as it can remember. It is safe for concurrent use.
type Log struct {
	mu    sync.Mutex
	found map[access]finding
}

type access struct {
	use  Use
	path string
}

type finding struct {
	sum   string
	stamp Stamp
}

// Add notes the state of a path that is about to be used, unless it has been used so before.
func (l *Log) Add(use Use, path string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, known := l.found[access{use, path}]; known {
		return
	}
	if l.found == nil {
		l.found = map[access]finding{}
	}
	var f finding
	if use != Unseen {
		f.stamp = StampOf(path) // before the hash, so that an edit between the two shows
		f.sum = sum(use, path)
	}
	l.found[access{use, path}] = f
}

// Remove takes back an Add.
func (l *Log) Remove(use Use, path string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.found, access{use, path})
}

func (l *Log) files() (files []File) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for a, f := range l.found {
		if a.use == Content && StampOf(a.path) != f.stamp {
			f.sum = unsettled
		}
		files = append(files, File{Use: a.use, Path: a.path, Sum: f.sum})
	}
	return files
}

type collector struct {
	mu   sync.Mutex
	logs map[*Log]bool
}

type collectorKey struct{}

// Collect returns a context to run a stage in, and a function that lists what it has read once it has ended.
func Collect(ctx context.Context) (context.Context, func() []File) {
	c := &collector{logs: map[*Log]bool{}}
	return context.WithValue(ctx, collectorKey{}, c), func() (files []File) {
		for l := range c.logs {
			files = append(files, l.files()...)
		}
		return files
	}
}

// Charge makes the result of the context's stage rest on the log.
func (l *Log) Charge(ctx context.Context) {
	if c, ok := ctx.Value(collectorKey{}).(*collector); ok {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.logs[l] = true
	}
}
