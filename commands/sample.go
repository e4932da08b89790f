package commands

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"phaselab/commands/recovery"
	"phaselab/pipeline/artifact"
)

// Sample is the command that writes an example for Recover.
func Sample(a *artifact.App) *cobra.Command {
	return &cobra.Command{
		Use:         "sample --out DIR",
		Short:       "Write an example pair of files for recover, with its true matching",
		Example:     "  phaselab sample --out demo",
		Args:        cobra.NoArgs,
		Annotations: artifact.UsesOut,
		RunE:        func(*cobra.Command, []string) error { return sample(a) },
	}
}

type sampleFiles struct {
	X     string `json:"x"`
	Y     string `json:"y"`
	Truth string `json:"truth"`
	Rows  int    `json:"rows"`
	Moved int    `json:"moved"`
}

func sample(a *artifact.App) error {
	files := recovery.Sample(a.Seed)
	folder, err := outFolder(a, "sample", fileNames(files))
	if err != nil {
		return err
	}
	if err := a.LogNotes(folder.Replace(files)); err != nil {
		return err
	}
	path := func(i int) string { return filepath.Join(a.Out, files[i].Path) }
	s := sampleFiles{path(0), path(1), path(2), recovery.SampleRows, recovery.SampleMoved}
	if a.JSON {
		return artifact.PrintJSON(a, s)
	}
	a.Printf("%s: field notes on %d invented water samples\n%s: their spectra, with %d rows out of place\n%s: the true matching\n", s.X, s.Rows, s.Y, s.Moved, s.Truth)
	a.Printf("Next: phaselab recover %s %s --out %s\n", s.X, s.Y, filepath.Join(a.Out, "recovered"))
	return nil
}
