package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"phaselab/internal/fault"
	"phaselab/stages"
)

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "init NAME [FILE.toml]",
		Short:     "Write a commented copy of a built-in experiment, to start your own from",
		Long:      "Write a commented copy of a built-in experiment to FILE.toml, by default my-NAME.toml.\nIt never overwrites a file.\n\nNames: " + strings.Join(stages.Templates(), ", "),
		Example:   "  phaselab init table1\n  phaselab run my-table1.toml",
		ValidArgs: stages.Templates(),
		RunE: func(_ *cobra.Command, args []string) error {
			switch len(args) {
			case 1:
				return a.writeTemplate(args[0], "my-"+args[0]+".toml")
			case 2:
				return a.writeTemplate(args[0], args[1])
			}
			return fault.Input("init takes one of %s, and optionally a file to write", strings.Join(stages.Templates(), ", "))
		},
	}
}

func (a *app) writeTemplate(name, path string) error {
	text, err := stages.Template(name)
	switch {
	case err != nil:
		return err
	case a.out != "":
		return fault.Input("init does not take --out; name the file instead, as in `phaselab init %s mine.toml`", name)
	case filepath.Ext(path) == "":
		path += ".toml"
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fault.Input("%s exists, and is left as it is; give another file, as in `phaselab init %s other.toml`", path, name)
	} else if err != nil {
		return fault.Input("%w", err)
	}
	_, err = file.Write(text)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	if a.json {
		return printJSON(a, struct {
			File string `json:"file"`
		}{path})
	}
	a.printf("wrote %s; edit it, then: phaselab run %[1]s\n", path)
	return nil
}
