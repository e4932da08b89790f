// Package artifact makes a program of one or more papers: its commands run, status, diff, graph, verify,
// cache and init, its results folder and its report. A paper's main function is one call of [Main].
package artifact

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"path"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"phaselab/internal/fault"
	"phaselab/tables"
)

// A Program is a command that regenerates papers.
type Program struct {
	// Source is the module's own files, from go:embed, so that cache keys describe the code that really runs.
	Source fs.FS
	Papers []Paper
	// SelfContained promises that each output follows from its paper's Package and from Source: it reads no other file, nor the environment,
	// even to set up its stages. A run that finds its entries and files as the last one left them then need not build its graph.
	SelfContained bool
	// Commands are added to the kit's own.
	Commands []func(*App) *cobra.Command
	// Name is by default the last element of the main module's path. About and Examples go in its help.
	Name, About, Examples string
}

// Main runs the command line as a program of the papers, and returns its exit status.
func Main(source fs.FS, papers ...Paper) int {
	return Program{Source: source, Papers: papers}.Run(os.Args[1:], os.Stdout, os.Stderr)
}

// The exit statuses.
const (
	exitFine = iota
	exitFailure
	exitBadInput
	exitNo
)

// No is the error of a command that worked, and whose answer is no.
type No string

func (n No) Error() string { return string(n) }

// heapFloor is never touched, so it takes no memory, but it spares a short command its many early collections.
const heapFloor = 32 << 20

// Run runs one command and returns its exit status.
func (p Program) Run(args []string, stdout, stderr io.Writer) int {
	defer runtime.KeepAlive(make([]byte, heapFloor))
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	defer stop()
	if info, ok := debug.ReadBuildInfo(); ok {
		p.Name = cmp.Or(p.Name, path.Base(info.Main.Path))
	}
	a := newApp(p, stdout, stderr)
	defer context.AfterFunc(ctx, func() {
		stop()
		a.Logf("stopping; press Ctrl-C again to quit at once")
	})()

	root := a.rootCommand()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := a.untilInterrupted(ctx, func() error {
		err := root.ExecuteContext(ctx)
		return cmp.Or(err, a.stdout.err)
	})
	switch {
	case err == nil:
		return exitFine
	case ctx.Err() != nil:
		a.Logf("%s: interrupted; finished work is in the cache, and the same command resumes", p.Name)
		return exitFailure
	}
	a.Logf("%s: %s", p.Name, strings.Join(strings.Fields(tables.Printable(err.Error())), " "))
	switch {
	case errors.As(err, new(No)):
		return exitNo
	case fault.IsInput(err) || !a.started:
		return exitBadInput
	}
	return exitFailure
}

const usesOut = "uses --out"

// UsesOut annotates a command that looks at --out. The others accept it, so that one set of flags serves them all.
var UsesOut = map[string]string{usesOut: "yes"}

func (a *App) rootCommand() *cobra.Command {
	about := cmp.Or(a.program.About, "Regenerate the results of “"+a.program.Papers[0].Title+"” from seeded generators, and say whether the rerun agrees.")
	root := &cobra.Command{
		Use: a.program.Name,
		Long: wrap(about+" Trials are cached, so only what changed runs again.", 0, helpWidth) +
			"\n\nExit status: 0 fine, 1 failure, 2 bad usage or input, 3 the run worked and the answer is no.",
		Example:       a.program.Examples,
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			if a.Out != "" && cmd.Annotations[usesOut] == "" {
				a.Logf("%s has no use for --out, and prints to standard output", cmd.CommandPath())
			}
			return a.start()
		},
	}
	a.addFlags(root)
	a.addVersion(root)
	root.AddCommand(a.runCommand(), a.statusCommand(), a.graphCommand(), a.diffCommand(), a.compareCommand(), a.verifyCommand(), a.trialsCommand(), a.cacheCommand(), a.initCommand(), a.workerCommand())
	for _, command := range a.program.Commands {
		root.AddCommand(command(a))
	}
	refuseUnknownTopics(root)
	readDecimals(root)
	return root
}

// examples sets command lines for a command's help, each after the program's name.
func (a *App) examples(lines ...string) string {
	before := "  " + a.program.Name + " "
	return before + strings.Join(lines, "\n"+before)
}
