package pipeline

import "context"

// A Source is a stage without inputs.
type Source[Out any] interface {
	Run(ctx context.Context) (Out, error)
}

// A Step is a stage that reads the results of others.
type Step[In, Out any] interface {
	Run(ctx context.Context, inputs []In) (Out, error)
}

// A Planner steers adaptive work. Given the sources that it has asked for so far and
// their results (none at first), it returns either more sources or its answer.
type Planner[S, In, Out any] interface {
	Next(asked []S, results []In) (more []S, answer Out, err error)
}

// A Batcher is a Source that shares work with others of the same Batch.
// RunBatch must return exactly what each stage's own Run would.
type Batcher[S, Out any] interface {
	Batch() string
	RunBatch(ctx context.Context, stages []S) ([]Out, error)
}

// A Timed stage estimates its core-seconds, and a Timed planner those of all that it
// will ask for. Estimates only feed progress reports, the size of batches and where they run.
type Timed interface{ Seconds() float64 }

// A Sharing stage is a Batcher that takes less than its Seconds beside another of its batch.
type Sharing interface{ SharedSeconds() float64 }

// A Sized stage estimates its peak memory, so that large ones do not run together.
type Sized interface{ Bytes() float64 }

// A Counted stage, or result, says how many units of work computing it takes.
type Counted interface{ Units() int }

// A Label names a stage for people. It is not part of the key: it stays the same when
// parameters change, which is how a rerun is traced to its cause.
type Label struct {
	Group string // stages that are reported together, such as "table1 trials"
	Item  string
}

func (l Label) String() string {
	if l.Item == "" {
		return l.Group
	}
	return l.Group + ", " + l.Item
}
