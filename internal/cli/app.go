package cli

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"

	"phaselab/internal/fault"
	"phaselab/internal/numeric/isa"
	"phaselab/internal/provenance"
	"phaselab/internal/published"
	"phaselab/internal/verdict"
	"phaselab/pipeline"
	"phaselab/pipeline/fingerprint"
	"phaselab/stages"
)

const (
	resultsFolder = "results"
	maxJobs       = 4096
)

// An app holds the common flags, and what every command derives from them.
type app struct {
	source fs.FS
	stdout *checkedWriter
	stderr io.Writer

	profileName string
	seed        uint64
	jobs        int
	out         string
	cache       string
	json        bool
	executor    executorFlags

	started bool // whether the command line was accepted
	profile stages.Profile
	code    *fingerprint.Tree
	runner  *pipeline.Runner
	shipped published.Source
	bar     io.Writer // prints above the progress bar, while there is one
}

func (a *app) addFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&a.profileName, "profile", stages.DefaultProfile, "how many trials: quick, default or paper")
	flags.Uint64Var(&a.seed, "seed", stages.DefaultSeed, "seed of every draw")
	flags.IntVar(&a.jobs, "jobs", runtime.GOMAXPROCS(0), "stages to compute at once")
	flags.StringVar(&a.out, "out", "", "results folder (default results, or one under results/runs for other settings)")
	flags.StringVar(&a.cache, "cache", filepath.Join(resultsFolder, "cache"), "cache folder")
	flags.BoolVar(&a.json, "json", false, "print the result as JSON")
}

func (a *app) start() (err error) {
	if a.profile, err = stages.ProfileNamed(a.profileName); err != nil {
		return err
	}
	if a.jobs < 1 || a.jobs > maxJobs {
		return fault.Input("--jobs is %d; it must be from 1 to %d", a.jobs, maxJobs)
	}
	if _, err := isa.Choose(os.Getenv(isa.Variable)); err != nil {
		return err
	}
	if a.cache == "" {
		return fault.Input("--cache needs a folder")
	}
	for _, folder := range []string{a.out, a.cache} {
		switch info, err := os.Stat(folder); {
		case err == nil && !info.IsDir():
			return fault.Input("%s is a file, not a folder", folder)
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			return fault.Input("%w", err)
		}
	}
	a.started = true
	a.runner = &pipeline.Runner{Cache: pipeline.Cache{Dir: a.cache}, Jobs: a.jobs, Memory: stages.MaxBytes}
	files, err := fs.Sub(a.source, resultsFolder+"/published")
	if err != nil {
		return err
	}
	a.shipped = published.Embedded(files)
	a.code, err = fingerprint.New(a.source)
	return err
}

func (a *app) newBuilder() *stages.Builder {
	return &stages.Builder{Graph: pipeline.NewGraph(a.code), Profile: a.profile, Seed: a.seed, Published: a.shipped}
}

func (a *app) thisRun() (provenance.Run, error) {
	code, err := a.code.Sum(stages.Package)
	host, _ := os.Hostname() // A nameless host is a host.
	return provenance.Run{
		Seed: a.seed, Profile: a.profile.Name, Rough: a.profile.Rough, Code: code,
		Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH, Host: host,
	}, err
}

func (a *app) published(dir string) (*verdict.Published, error) {
	source, err := a.shipped.ReplacedBy(dir)
	if err != nil {
		return nil, err
	}
	return verdict.ReadPublished(source)
}

func printJSON[T any](a *app, value T) error {
	encoder := json.NewEncoder(a.stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
