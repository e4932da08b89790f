package stages

import (
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"phaselab/internal/fault"
)

// Templates lists the built-in outputs that are experiment files.
func Templates() []string {
	var names []string
	for _, builtin := range Builtins {
		if _, err := fs.Stat(experimentFiles, builtinPath(builtin.Name)); err == nil {
			names = append(names, builtin.Name)
		}
	}
	return names
}

func builtinPath(name string) string { return "experiments/" + name + ".toml" }

var nameLine = regexp.MustCompile(`(?m)^name = .*\n`)

const templateHead = `# A copy of the built-in experiment %s, to change as you like and give to "phaselab run".
# The outputs are named after this file. Trials are shared with every other run, so only what you change is computed.
# To judge the table against numbers of your own, in a CSV with the columns row,column,value[,std,se]:
# expected = "expected.csv"

`

const templateFoot = `
# A key can stand under [setting] for every row, under [sweep] as a list, or in one [[row]].
# docs/experiments.md explains them all.
#
# Shuffled regression
#   n, m, p        rows, columns of Y, columns of X
#   moved          rows out of place; or moved_share, from 0 to 1
#   snr            inf for no noise
#   estimator      "oracle", "paper" or "alternating"
#   design         "gauss", "uniform", "rademacher", "student-t:5" or "correlated:0.5"
#   spectrum       singular values of B, such as [1, 0.5]; or signal = "gaussian"
#   error_level    the share of trials that fail at a threshold
#   trials         the profile decides unless it is given
#   measure        %s
#
# Double descent
#   n, d           rows and features; or ratio = n/d
#   covariance     the spectrum of Σ; kappa is the condition number of "geometric"
#   noise, trials  σ², and as above
#   measure        %s
`

// Template returns a commented copy of a built-in experiment, which takes its name from the file that it is saved as.
func Template(name string) ([]byte, error) {
	if !slices.Contains(Templates(), name) {
		return nil, fault.Input("there is no experiment file %q; they are %s", name, strings.Join(Templates(), ", "))
	}
	text, err := experimentFiles.ReadFile(builtinPath(name))
	if err != nil {
		return nil, err
	}
	own := nameLine.FindIndex(text) // Later ones name rows.
	isShuffled := func(measure string) bool { return shuffledKeys[measure] != nil }
	first := slices.DeleteFunc(measureNames(), func(measure string) bool { return !isShuffled(measure) })
	foot := fmt.Appendf(nil, templateFoot, wrapped(first), wrapped(slices.DeleteFunc(measureNames(), isShuffled)))
	return slices.Concat(fmt.Appendf(nil, templateHead, name), text[:own[0]], text[own[1]:], foot), nil
}

func wrapped(names []string) string {
	var lines []string
	for line := range slices.Chunk(names, 6) {
		lines = append(lines, strings.Join(line, ", "))
	}
	return strings.Join(lines, ",\n#                  ")
}
