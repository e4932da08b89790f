package artifact

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"phaselab/internal/fault"
	"phaselab/pipeline/experiment"
)

func (a *App) initCommand() *cobra.Command {
	names := a.templates()
	return &cobra.Command{
		Use:         "init NAME [FILE.toml]",
		Short:       "Write a commented copy of a built-in experiment, to start your own from",
		Long:        "Write a commented copy of a built-in experiment to FILE.toml, by default my-NAME.toml.\nIt never overwrites a file.\n\nNames: " + strings.Join(names, ", "),
		Example:     a.examples("init NAME", "run my-NAME.toml"),
		Annotations: UsesOut,
		ValidArgs:   names,
		RunE: func(_ *cobra.Command, args []string) error {
			switch len(args) {
			case 1:
				return a.writeTemplate(args[0], "my-"+args[0]+".toml")
			case 2:
				return a.writeTemplate(args[0], args[1])
			}
			return fault.Input("init takes one of %s, and optionally a file to write", strings.Join(names, ", "))
		},
	}
}

// templates lists the built-in outputs that are experiment files.
func (a *App) templates() (names []string) {
	for _, o := range a.outputs {
		if o.File != "" {
			names = append(names, o.Name)
		}
	}
	return names
}

func (a *App) writeTemplate(name, path string) error {
	o, _ := a.builtin(name)
	text, err := fs.ReadFile(a.program.Source, o.File)
	switch {
	case o.File == "":
		return fault.Input("there is no experiment file %q; they are %s", name, strings.Join(a.templates(), ", "))
	case err != nil:
		return err
	case a.Out != "":
		return fault.Input("init does not take --out; name the file instead, as in `%s init %s mine.toml`", a.program.Name, name)
	case filepath.Ext(path) == "":
		path += ".toml"
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fault.Input("%s exists, and is left as it is; give another file, as in `%s init %s other.toml`", path, a.program.Name, name)
	} else if err != nil {
		return fault.Input("%w", err)
	}
	_, err = file.Write(experiment.Template(a.program.Name, name, text, o.paper.Measures, o.paper.Keys))
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	if a.JSON {
		return PrintJSON(a, struct {
			File string `json:"file"`
		}{path})
	}
	a.Printf("wrote %s; edit it, then: %s run %[1]s\n", path, a.program.Name)
	return nil
}
