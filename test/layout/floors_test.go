// Package layout tests the shape of the repository: which way its imports go, and that its docs cover it.
package layout

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"phaselab/stages/descent"
	"phaselab/stages/shuffled"
)

const root = "../.."

// floors run from the ground up. Main is on top.
var floors = []string{"internal", "tables", "figures", "pipeline", "stages", "commands", "."}

// objection says why a package, given by its folder, may not import another, or is empty if it may.
func objection(from, to string) string {
	importer, imported := strings.Split(from, "/"), strings.Split(to, "/")
	up, down := slices.Index(floors, importer[0]), slices.Index(floors, imported[0])
	switch {
	case down < 0 || down > up:
		return "the import goes up"
	case importer[0] != "stages":
		return ""
	case imported[0] == "stages" && importer[1] != imported[1]:
		return "one paper imports the other"
	case isScience(importer) && !slices.Contains([]string{"internal", "stages"}, imported[0]) && !slices.Contains(forScience, to):
		return "science imports the graph or a renderer, so that a change to those would rerun its trials"
	}
	return ""
}

// forScience lists the parts of the kit that trials may use.
var forScience = []string{"pipeline/estimate", "pipeline/random", "pipeline/montecarlo", "pipeline/function"}

// isScience reports whether a folder lies below a paper's own, and is not one that builds outputs.
func isScience(folder []string) bool {
	return len(folder) > 2 && folder[2] != "checks" && folder[2] != "measures"
}

func TestObjections(t *testing.T) {
	for imports, refused := range map[[2]string]bool{
		{"internal/sheet", "tables"}: true, {"tables", "figures"}: true, {"pipeline/artifact", "stages/shuffled"}: true,
		{"stages/descent", "stages/shuffled/model"}: true, {"stages/shuffled/oracle", "pipeline"}: true, {"stages/descent/iid", "figures"}: true,
		{"stages/descent", "commands"}: true, {"commands", "test/bench"}: true,
		{"figures", "tables"}: false, {"stages/descent/iid", "pipeline/random"}: false, {".", "commands"}: false,
	} {
		if why := objection(imports[0], imports[1]); (why != "") != refused {
			t.Errorf("%s imports %s: %q", imports[0], imports[1], why)
		}
	}
}

// goFiles lists the Go files on the floors, tests included.
func goFiles(t *testing.T) []string {
	t.Helper()
	files, _ := fs.Glob(os.DirFS(root), "*.go")
	for _, floor := range floors[:len(floors)-1] {
		err := fs.WalkDir(os.DirFS(root), floor, func(name string, _ fs.DirEntry, err error) error {
			if path.Ext(name) == ".go" {
				files = append(files, name)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return files
}

func TestEveryImportGoesDown(t *testing.T) {
	for _, name := range goFiles(t) {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(root, name), nil, parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if folder, ours := strings.CutPrefix(imported, "phaselab/"); ours && objection(path.Dir(name), folder) != "" {
				t.Errorf("%s imports %s: %s", name, folder, objection(path.Dir(name), folder))
			}
		}
	}
}

func TestTheKitNamesNoPaper(t *testing.T) {
	words := []string{"shuffled regression", "double.descent", "oracle", `\bsnr\b`}
	for _, m := range slices.Concat(shuffled.Paper.Measures, descent.Paper.Measures) {
		words = append(words, `"`+m.Name+`"`)
	}
	named := regexp.MustCompile("(?i)" + strings.Join(words, "|"))
	for _, name := range goFiles(t) {
		if !strings.HasPrefix(name, "pipeline/") || strings.HasSuffix(name, "_test.go") {
			continue
		}
		if word := named.FindString(readText(t, name)); word != "" {
			t.Errorf("%s says %s", name, word)
		}
	}
}
