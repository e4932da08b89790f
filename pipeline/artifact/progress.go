package artifact

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"phaselab/internal/numeric/isa"
	"phaselab/pipeline"
)

// longRun is the estimate above which a run announces itself.
const longRun = 2 * time.Second

// slowdown is roughly how each kernel compares with AVX-512, on which stages base their estimates.
// NEON's figure is an estimate from vector widths, and has not been measured.
var slowdown = map[isa.Set]float64{isa.AVX512: 1, isa.AVX2: 2.3, isa.SSE2: 4.5, isa.NEON: 4, isa.Portable: 30}

func (a *App) wallTime(coreSeconds float64) time.Duration {
	const century = 100 * 365 * 24 * 3600 // within a Duration's range
	seconds := coreSeconds * slowdown[isa.Default()] / float64(min(a.Jobs, runtime.GOMAXPROCS(0)))
	return time.Duration(min(seconds, century) * float64(time.Second))
}

func roughly(d time.Duration) string {
	switch {
	case d < 100*time.Second:
		return fmt.Sprintf("%.0f s", max(1, math.Round(d.Seconds())))
	case d < 100*time.Minute:
		return fmt.Sprintf("%.0f min", d.Minutes())
	}
	return fmt.Sprintf("%.1f h", d.Hours())
}

// compute brings a graph up to date, showing progress if that takes long.
func (a *App) compute(ctx context.Context, g *pipeline.Graph) error {
	a.runner.Damaged = func(damage string) { a.notef("%s; recomputing it", damage) }
	if err := a.runner.Load(g); err != nil {
		return err
	}
	if err := a.runner.CheckFit(g); err != nil {
		return err
	}
	defer a.showProgress(g.SecondsLeft())()
	return a.runner.Run(ctx, g)
}

// showProgress announces a long run and follows it until stop is called.
func (a *App) showProgress(coreSeconds float64) (stop func()) {
	estimate := a.wallTime(coreSeconds)
	if estimate <= longRun {
		return func() {}
	}
	if a.runner.Executor == nil {
		a.Logf("computing: about %s (jobs: %d, kernel: %s)", roughly(estimate), a.Jobs, isa.Default())
	} else {
		a.Logf("computing on Slurm what would take about %s here", roughly(estimate))
	}
	m := &meter{start: time.Now(), end: time.Now().Add(estimate), before: a.runner.Stats.Seconds}
	show, finish := a.display(m)
	a.runner.Progress = func(done, left float64) { show(m.update(done, left)) }
	return func() {
		a.runner.Progress = nil
		finish()
	}
}

// notef is logf for the middle of a computation: it does not tear the bar.
func (a *App) notef(format string, args ...any) {
	_, _ = fmt.Fprintf(cmp.Or(a.bar, a.stderr), format+"\n", args...)
}

// A meter turns the stages' estimates into a time left, at the pace measured so far.
type meter struct {
	start  time.Time
	before float64

	mu  sync.Mutex
	end time.Time
}

func (m *meter) update(done, left float64) (share float64) {
	done -= m.before
	if done <= 0 {
		return 0
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.end = time.Now().Add(time.Duration(float64(time.Since(m.start)) * left / done))
	return done / (done + left)
}

func (m *meter) timeLeft() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return "about " + roughly(time.Until(m.end)) + " left"
}

// display returns a bar on a terminal, and in a log a line for each fifth of the work.
func (a *App) display(m *meter) (show func(share float64), finish func()) {
	if file, ok := a.stderr.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		const parts = 5
		shown := 0
		return func(share float64) {
			if part := int(share * parts); part > shown && part < parts {
				shown = part
				a.Logf("%3.0f%% done, %s", 100*share, m.timeLeft())
			}
		}, func() {}
	}
	const ticks = 1000
	bars := mpb.New(mpb.WithOutput(a.stderr), mpb.WithWidth(50))
	a.bar = bars
	bar := bars.AddBar(ticks+1,
		mpb.PrependDecorators(decor.Percentage(decor.WC{W: 5})),
		mpb.AppendDecorators(decor.Any(func(decor.Statistics) string { return m.timeLeft() })))
	return func(share float64) { bar.SetCurrent(int64(share * ticks)) }, func() {
		a.bar = nil
		bar.Abort(true)
		bars.Wait()
	}
}
