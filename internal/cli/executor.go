package cli

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"phaselab/internal/fault"
	"phaselab/pipeline"
	"phaselab/pipeline/slurm"
	"phaselab/stages"
)

// executorFlags says where trials run.
type executorFlags struct {
	name  string
	slurm slurm.Options
}

func (e *executorFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&e.name, "executor", "local", "where trials run: local or slurm")
	flags.StringVar(&e.slurm.Partition, "partition", "", "slurm: partition")
	flags.StringVar(&e.slurm.Account, "account", "", "slurm: account")
	flags.StringVar(&e.slurm.Time, "time", "", "slurm: time limit of each task, as sbatch takes it")
	flags.StringArrayVar(&e.slurm.Args, "sbatch-arg", nil, "slurm: another option for sbatch, such as --sbatch-arg=--mem=4G; repeatable")
	flags.IntVar(&e.slurm.MaxTasks, "max-array-size", 0, "slurm: most tasks in an array (default: the cluster's limit)")
	flags.Float64Var(&e.slurm.TaskSeconds, "task-seconds", 10, "slurm: core-seconds of work to aim for in each task")
	flags.StringVar(&e.slurm.Program, "worker", "", "slurm: the phaselab that the nodes run (default: a copy of this one)")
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

// A blueprint is all that a worker needs to build the sender's graph again, and so to know its types of stage.
type blueprint struct {
	Profile string
	Seed    uint64

	// One of:
	Run                    request
	Threshold, Performance *stages.Setting
}

// execute is compute with the executor that the flags name. G must have been built from b.
func (a *app) execute(ctx context.Context, g *pipeline.Graph, b blueprint) error {
	if a.executor.name == "local" {
		return a.compute(ctx, g)
	}
	cache, err := filepath.Abs(a.cache)
	if err != nil {
		return err
	}
	b.Profile, b.Seed = a.profile.Name, a.seed
	worker := slurm.Worker[blueprint]{Args: []string{"worker", "--cache", cache}, Setup: b}
	executor, err := slurm.New(ctx, a.executor.slurm, worker, cache, a.notef)
	if err != nil {
		return err
	}
	defer executor.Close()
	a.runner.Executor = executor
	defer func() { a.runner.Executor = nil }()
	return a.compute(ctx, g)
}

func (a *app) workerCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "worker FILE",
		Short:  "Compute one task of a Slurm job array",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			task, err := slurm.ReadTask[blueprint](args[0])
			if err != nil {
				return err
			}
			sender, err := a.rebuild(task.Setup)
			if err != nil {
				return err
			}
			ordered, err := sender.Accept(task.Orders)
			if err != nil {
				return err
			}
			a.logf("computing %d stages (jobs: %d)", len(task.Orders), a.jobs)
			return a.runner.Run(cmd.Context(), ordered)
		},
	}
}

func (a *app) rebuild(b blueprint) (g *pipeline.Graph, err error) {
	if a.profile, err = stages.ProfileNamed(b.Profile); err != nil {
		return nil, err
	}
	a.seed = b.Seed
	builder := a.newBuilder()
	switch {
	case b.Threshold != nil:
		_, err = builder.Threshold(*b.Threshold)
	case b.Performance != nil:
		_, err = builder.Performance(*b.Performance)
	default:
		j, err := a.build(b.Run, (*stages.Builder).Experiment) // A node need not see the files of expected numbers.
		return j.graph, err
	}
	return builder.Graph, err
}
