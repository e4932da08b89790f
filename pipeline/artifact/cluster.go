package artifact

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"phaselab/internal/fault"
	"phaselab/pipeline/slurm"
)

// executorFlags says where trials run.
type executorFlags struct {
	name  string
	slurm slurm.Options
}

// AddExecutorFlags lets a command send its trials to a cluster.
func (a *App) AddExecutorFlags(cmd *cobra.Command) {
	e, flags := &a.executor, cmd.Flags()
	flags.StringVar(&e.name, "executor", "local", "where trials run: local or slurm")
	flags.StringVar(&e.slurm.Partition, "partition", "", "slurm: partition")
	flags.StringVar(&e.slurm.Account, "account", "", "slurm: account")
	flags.StringVar(&e.slurm.Time, "time", "", "slurm: time limit of each task, as sbatch takes it")
	flags.StringArrayVar(&e.slurm.Args, "sbatch-arg", nil, "slurm: another option for sbatch, such as --sbatch-arg=--mem=4G; repeatable")
	flags.IntVar(&e.slurm.MaxTasks, "max-array-size", 0, "slurm: most tasks in an array (default: the cluster's limit)")
	flags.Float64Var(&e.slurm.TaskSeconds, "task-seconds", 10, "slurm: core-seconds of work to aim for in each task")
	flags.StringVar(&e.slurm.Program, "worker", "", "slurm: the program that the nodes run (default: a copy of this one)")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if e.name != "local" && e.name != "slurm" {
			return fault.Input("--executor is %q; it must be local or slurm", e.name)
		}
		for _, flag := range []string{"partition", "account", "time", "sbatch-arg", "max-array-size", "task-seconds", "worker"} {
			if e.name == "local" && flags.Changed(flag) {
				return fault.Input("--%s needs --executor slurm", flag)
			}
		}
		return nil
	}
}

// execute is compute with the executor that the flags name.
func (a *App) execute(ctx context.Context, j *job) error {
	if a.executor.name != "slurm" {
		return a.compute(ctx, j.graph)
	}
	cache, err := filepath.Abs(a.cache)
	if err != nil {
		return err
	}
	worker := slurm.Worker[request]{Args: []string{"worker", "--cache", cache}, Setup: j.request}
	executor, err := slurm.New(ctx, a.executor.slurm, worker, cache, a.notef)
	if err != nil {
		return err
	}
	defer executor.Close()
	a.runner.SendAll = len(j.probes) > 0 // A function may take far longer than it is guessed to.
	a.runner.Executor = guardedExecutor{executor, &a.jobsOut}
	return a.compute(ctx, j.graph)
}

func (a *App) workerCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "worker FILE",
		Short:  "Compute one task of a Slurm job array",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			task, err := slurm.ReadTask[request](args[0])
			if err != nil {
				return err
			}
			sender, err := a.build(task.Setup)
			if err != nil {
				return err
			}
			ordered, err := sender.graph.Accept(task.Orders)
			if err != nil {
				return err
			}
			a.Logf("computing %d stages (jobs: %d)", len(task.Orders), a.Jobs)
			ctx, stop := a.allowFunctions(cmd.Context(), sender)
			defer stop()
			return a.runner.Run(ctx, ordered)
		},
	}
}
