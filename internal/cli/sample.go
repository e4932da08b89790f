package cli

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"phaselab/commands/recovery"
)

func (a *app) sampleCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "sample --out DIR",
		Short:   "Write an example pair of files for recover, with its true matching",
		Example: "  phaselab sample --out demo",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return a.sample() },
	}
}

type sampleFiles struct {
	X     string `json:"x"`
	Y     string `json:"y"`
	Truth string `json:"truth"`
	Rows  int    `json:"rows"`
	Moved int    `json:"moved"`
}

func (a *app) sample() error {
	files := recovery.Sample(a.seed)
	folder, err := a.folder("sample", fileNames(files))
	if err != nil {
		return err
	}
	if err := a.logRestored(folder.Replace(files)); err != nil {
		return err
	}
	path := func(i int) string { return filepath.Join(a.out, files[i].Path) }
	s := sampleFiles{path(0), path(1), path(2), recovery.SampleRows, recovery.SampleMoved}
	if a.json {
		return printJSON(a, s)
	}
	a.printf("%s: field notes on %d invented water samples\n%s: their spectra, with %d rows out of place\n%s: the true matching\n", s.X, s.Rows, s.Y, s.Moved, s.Truth)
	a.printf("Next: phaselab recover %s %s --out %s\n", s.X, s.Y, filepath.Join(a.out, "recovered"))
	return nil
}
