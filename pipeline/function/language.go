package function

import (
	_ "embed" // for the workers
	"path/filepath"
	"regexp"
	"strings"
)

// A language is all that differs between Python and R.
type language struct {
	program  string // the usual interpreter
	variable string // of the environment, which names another
	worker   string
	firstRow int

	endings []string // of the source files that a script may load
	startup []string // the files that the interpreter loads from its folder unasked

	// loads matches the statements that name other source files, and loadsAny those that may compute a name.
	loads, loadsAny *regexp.Regexp
}

var (
	//go:embed worker.py
	pythonWorker string
	//go:embed worker.R
	rWorker string
)

var languages = map[string]language{
	".py": {
		program: "python3", variable: "PHASELAB_PYTHON", worker: pythonWorker, firstRow: 0,
		endings:  []string{".py"},
		loads:    regexp.MustCompile(`(\bfrom[\s\\]+[\w.\pL]+[\s\\]+)?\bimport\b[ \t]*(\([^)]*\)|(\\\r?\n|[^\n#])*)|__all__[^\])]*`),
		loadsAny: regexp.MustCompile(`\b(importlib|__import__|runpy|pkgutil)\b|(^|[^.\w])exec\s*\(`),
	},
	".r": {
		program: "Rscript", variable: "PHASELAB_RSCRIPT", worker: rWorker, firstRow: 1,
		endings: []string{".r", ".cpp"}, startup: []string{".Rprofile", ".Renviron"},
		loads:    regexp.MustCompile(`\bsource(Cpp)?\s*\(\s*("[^"]*"|'[^']*')`),
		loadsAny: regexp.MustCompile(`\bsource(Cpp)?\s*\(\s*[^\s"']|[(,=]\s*"?(sys\.)?source"?\s*[,)]|\b(parse|dget|use|load_all)\s*\(`),
	},
}

func languageOf(file string) (language, bool) {
	l, known := languages[strings.ToLower(filepath.Ext(file))]
	return l, known
}

// workerVariables keep each worker's linear algebra on one core, as there is a worker for every core.
// The last fixes the order of Python's sets, which would otherwise differ from one worker to the next.
var workerVariables = []string{
	"OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "MKL_NUM_THREADS=1", "BLIS_NUM_THREADS=1", "VECLIB_MAXIMUM_THREADS=1",
	"PYTHONHASHSEED=0",
}
