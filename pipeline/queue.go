package pipeline

import "time"

// maxBatchSeconds bounds the work that an interruption can lose from one batch.
const maxBatchSeconds = 3

// A task is what one worker does at a time: one stage, or several of one batch.
type task struct {
	nodes   []*node
	seconds float64
	bytes   float64

	units int
	took  time.Duration
	err   error
}

// A taskQueue serves steps before sources: they are short, and they release more work.
type taskQueue struct{ steps, sources []*task }

func (q *taskQueue) push(tasks []*task) {
	for _, t := range tasks {
		if len(t.nodes[0].inputs) > 0 {
			q.steps = append(q.steps, t)
		} else {
			q.sources = append(q.sources, t)
		}
	}
}

func (q *taskQueue) front() *[]*task {
	if len(q.steps) > 0 {
		return &q.steps
	}
	return &q.sources
}

// next returns the task that pop would remove, or nil.
func (q *taskQueue) next() *task {
	if tasks := *q.front(); len(tasks) > 0 {
		return tasks[0]
	}
	return nil
}

func (q *taskQueue) pop() {
	tasks := q.front()
	*tasks = (*tasks)[1:]
}

// batched gathers nodes into tasks, in the order of each task's first node.
func batched(nodes []*node) []*task {
	var tasks []*task
	open := map[string]*task{}
	for _, n := range nodes {
		t := open[n.batch]
		if n.batch == "" || t == nil || t.seconds+n.seconds > maxBatchSeconds {
			t = &task{}
			open[n.batch] = t
			tasks = append(tasks, t)
		}
		t.nodes, t.seconds, t.bytes = append(t.nodes, n), t.seconds+n.seconds, max(t.bytes, n.bytes)
	}
	return tasks
}
