package artifact

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"phaselab/internal/numeric/isa"
	"phaselab/pipeline/fingerprint"
)

// version is set by the linker in released binaries.
var version string

// addVersion makes --version name the code's fingerprint, which is only computed if asked for.
func (a *App) addVersion(root *cobra.Command) {
	root.Version = "development build"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		root.Version = cmp.Or(info.Main.Version, root.Version)
	}
	root.Version = cmp.Or(version, root.Version)
	cobra.AddTemplateFunc("fingerprint", func() (string, error) {
		tree, err := fingerprint.New(a.program.Source, kit)
		if err != nil {
			return "", err
		}
		return a.codeSum(tree)
	})
	root.SetVersionTemplate(fmt.Sprintf("{{.Name}} {{.Version}}\ncode fingerprint {{fingerprint}}\n%s, %s/%s, kernel %s\n",
		runtime.Version(), runtime.GOOS, runtime.GOARCH, isa.Default()))
}
