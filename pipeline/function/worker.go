package function

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"phaselab/internal/fault"
)

const (
	// grace is how long an interpreter may take to flush its files and leave.
	grace = time.Second
	// lastWords is how many printed lines are kept to explain a crash.
	lastWords = 8
)

// A worker is one interpreter, with one function loaded.
type worker struct {
	script  Script
	stamp   string
	watcher *watcher
	scratch string // a folder for the interpreter's own program, and for the calls

	process *exec.Cmd
	ended   chan struct{}
	input   *os.File
	calls   *os.File // holds the latest
	output  *os.File // its standard output and error together
	lines   *bufio.Reader
	mark    string // sets replies apart from what the function prints

	printed func(line string)
	recent  []string
}

// start returns once the function is loaded.
func start(ctx context.Context, script Script, name string, printed func(string)) (*worker, error) {
	l, _ := languageOf(script.Files[0])
	program, err := exec.LookPath(cmp.Or(os.Getenv(l.variable), l.program))
	if err != nil {
		return nil, fault.Input("%w; install it, or give its path in %s", err, l.variable)
	}
	w := &worker{script: script, printed: printed, mark: rand.Text(), ended: make(chan struct{})}
	temporary, _ := filepath.Abs(os.TempDir()) // The interpreter works in another folder.
	if w.scratch, err = os.MkdirTemp(temporary, "function"); err != nil {
		return nil, err
	}
	w.watcher = newWatcher(script, w.scratch)
	if err := w.launch(program, l, name); err != nil {
		w.release()
		return nil, fault.Input("%s does not start: %w", program, err)
	}
	defer context.AfterFunc(ctx, w.kill)()
	if _, err := w.reply(ctx); err != nil {
		w.close()
		if !fault.IsInput(err) {
			err = fault.Input("%w (%s names another interpreter)", err, l.variable)
		}
		return nil, err
	}
	return w, nil
}

func (w *worker) launch(program string, l language, name string) error {
	main := filepath.Join(w.scratch, "worker"+filepath.Ext(w.script.Files[0]))
	program, err := filepath.Abs(program)
	if err := cmp.Or(err, os.WriteFile(main, []byte(l.worker), 0o600)); err != nil {
		return err
	}
	if w.calls, err = os.Create(filepath.Join(w.scratch, "call")); err != nil {
		return err
	}
	stdin, input, errIn := os.Pipe()
	output, stdout, errOut := os.Pipe()
	defer stdin.Close()
	defer stdout.Close()
	w.input, w.output, w.lines = input, output, bufio.NewReader(output)

	w.process = exec.Command(program, main, w.mark, w.calls.Name(), w.script.Files[0], name)
	w.process.Dir, w.process.Stdin, w.process.Stdout, w.process.Stderr = w.script.Folder, stdin, stdout, stdout
	w.process.Env = slices.Concat(w.process.Environ(), workerVariables)
	w.process.SysProcAttr = apart()
	if err := cmp.Or(errIn, errOut); err != nil {
		return err
	}
	if err := w.process.Start(); err != nil {
		return err
	}
	go func() {
		_ = w.process.Wait() // Its state says how it ended.
		w.kill()             // Whatever it started would hold its output open.
		close(w.ended)
	}()
	return nil
}

func (w *worker) call(ctx context.Context, seed int32, arguments []Argument) (Answer, error) {
	defer context.AfterFunc(ctx, w.kill)()
	if err := writeCall(w.calls, seed, arguments); err != nil {
		return Answer{}, err
	}
	_, _ = w.input.WriteString("\n") // If the worker has died, its output says why.
	answer, err := w.reply(ctx)
	w.watcher.called(ctx, arguments)
	// A function may load a file at any call, and its answer must not be cached under the hash of an earlier text.
	stamp, edited := w.script.checkUnedited(w.stamp)
	w.stamp = stamp
	return answer, cmp.Or(edited, err)
}

// reply waits for the next one, and passes on what is printed or reported meanwhile.
func (w *worker) reply(ctx context.Context) (Answer, error) {
	for w.recent = nil; ; {
		line, err := w.lines.ReadString('\n')
		text, reply, replied := strings.Cut(strings.TrimRight(line, "\r\n"), w.mark)
		w.relay(text)
		if err != nil {
			return Answer{}, cmp.Or(ctx.Err(), w.crash())
		}
		if word, path, isReport := readReport(reply); isReport {
			w.watcher.note(word, path)
		} else if replied {
			return readReply(reply)
		}
	}
}

func (w *worker) relay(line string) {
	if line != "" {
		w.printed(line)
		w.recent = append(w.recent[max(0, len(w.recent)+1-lastWords):], line)
	}
}

func (w *worker) crash() error {
	w.stop()
	ended := fmt.Sprintf("%s ended without an answer (%s)", filepath.Base(w.process.Path), w.process.ProcessState)
	if w.recent == nil {
		return errors.New(ended)
	}
	return fmt.Errorf("%s, after printing: %s", ended, strings.Join(w.recent, " "))
}

// stop asks the interpreter to leave, by ending its input, and then insists.
func (w *worker) stop() {
	_ = w.input.Close()
	select {
	case <-w.ended:
	case <-time.After(grace):
		w.kill()
		<-w.ended
	}
}

func (w *worker) close() {
	w.stop()
	w.release()
}

func (w *worker) release() {
	_ = errors.Join(w.input.Close(), w.output.Close(), w.calls.Close(), os.RemoveAll(w.scratch)) // Some may be closed, or never opened.
}
