// Package cli is the phaselab command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"phaselab/internal/fault"
	"phaselab/tables"
)

// The exit statuses.
const (
	exitFine = iota
	exitFailure
	exitBadInput
	exitNo
)

// A noError means that the run worked and the answer is no.
type noError string

func (e noError) Error() string { return string(e) }

// Main runs one command and returns its exit status. Source is the module's source tree.
func Main(source fs.FS, args []string, stdout, stderr io.Writer) int {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	defer stop()
	a := &app{source: source, stdout: &checkedWriter{w: stdout}, stderr: stderr}
	defer context.AfterFunc(ctx, func() {
		stop()
		a.logf("stopping; press Ctrl-C again to quit at once")
	})()

	root := a.rootCommand()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	refuseUnknownTopics(root)
	readDecimals(root)
	err := root.ExecuteContext(ctx)
	if err == nil {
		err = a.stdout.err
	}
	switch {
	case err == nil:
		return exitFine
	case ctx.Err() != nil:
		a.logf("phaselab: interrupted; finished work is in the cache, and the same command resumes")
		return exitFailure
	}
	a.logf("phaselab: %s", strings.Join(strings.Fields(tables.Printable(err.Error())), " "))
	switch {
	case errors.As(err, new(noError)):
		return exitNo
	case fault.IsInput(err) || !a.started:
		return exitBadInput
	}
	return exitFailure
}

// readersOfOut are the commands that look at --out. The others accept it, so that one set of flags serves them all.
var readersOfOut = []string{"run", "diff", "risk", "init", "sample", "recover"}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "phaselab",
		Short: "Regenerate two papers' results and check them against the published numbers",
		Long: `phaselab regenerates the results of "The Phase Transition Phenomenon of Shuffled Regression",
and of a paper on double descent, from seeded generators, and says cell by cell whether the
rerun agrees. Trials are cached, so only what changed runs again.

Exit status: 0 fine, 1 failure, 2 bad usage or input, 3 the run worked and the answer is no.`,
		Example: `  phaselab run tables     regenerate Tables 1-3 under results/
  phaselab diff           judge them against the paper
  phaselab predict --n 300 --m 40
  phaselab recover X.csv Y.csv --out matched`,
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			if a.out != "" && !slices.Contains(readersOfOut, cmd.Name()) {
				a.logf("%s has no use for --out, and prints to standard output", cmd.CommandPath())
			}
			return a.start()
		},
	}
	a.addFlags(root)
	a.addVersion(root)
	root.AddCommand(a.runCommand(), a.statusCommand(), a.graphCommand(), a.diffCommand(), a.verifyCommand(), a.cacheCommand(), a.simulateCommand(), a.predictCommand(), a.riskCommand())
	root.AddCommand(a.initCommand(), a.sampleCommand(), a.recoverCommand(), a.workerCommand())
	return root
}

// A checkedWriter remembers its first error, so that printing code need not check each line.
type checkedWriter struct {
	w   io.Writer
	err error
}

func (c *checkedWriter) Write(p []byte) (int, error) {
	if c.err != nil {
		return 0, c.err
	}
	var n int
	n, c.err = c.w.Write(p)
	return n, c.err
}

// printProse writes a paragraph of results, folded to the width of the terminal.
func (a *app) printProse(indent int, format string, args ...any) {
	a.printf("%s\n", wrap(tables.Printable(fmt.Sprintf(format, args...)), indent, a.width()))
}

// printf writes results.
func (a *app) printf(format string, args ...any) { _, _ = fmt.Fprintf(a.stdout, format, args...) }

// logf writes a line of progress or advice.
func (a *app) logf(format string, args ...any) { _, _ = fmt.Fprintf(a.stderr, format+"\n", args...) }
