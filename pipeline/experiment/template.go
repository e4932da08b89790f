package experiment

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"text/tabwriter"
)

var (
	nameLine = regexp.MustCompile(`(?m)^name = .*\n`)
	heading  = regexp.MustCompile(`(?m)^\[`)
)

const templateHead = `# A copy of the built-in experiment %s, to change as you like and give to "%s run".
# The outputs are named after this file. Trials are shared with every other run, so only what you change is computed.
# To judge the table against numbers of your own, in a CSV with the columns row,column,value[,std,se]:
# expected = "expected.csv"

`

// Template returns a commented copy of a built-in experiment, which takes its name from the file
// that it is saved as. It ends with a list of the measures of the experiment's paper, and of their keys.
func Template(program, name string, text []byte, measures []Measure, order Keys) []byte {
	out := bytes.NewBuffer(fmt.Appendf(nil, templateHead, name, program))
	top := len(text) // Names below the first table are those of rows.
	if table := heading.FindIndex(text); table != nil {
		top = table[0]
	}
	out.Write(nameLine.ReplaceAll(text[:top], nil))
	out.Write(text[top:])

	list := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	line := func(format string, args ...any) { _, _ = fmt.Fprintf(list, format+"\n", args...) } // Writing to memory cannot fail.
	line("\n# A key can stand under [setting] for every row, under [sweep] as a list, or in one [[row]]. The keys are:")
	for _, k := range keysOf(measures, order) {
		if k.Choices != nil {
			k.Help += `: "` + strings.Join(k.Choices, `", "`) + `"`
		}
		line("#   %s\t%s", k.Name, k.Help)
	}
	line("#\n# A row's measure is one of:")
	for _, m := range measures {
		line("#   %s\t%s", m.Name, m.Help)
	}
	_ = list.Flush()
	return out.Bytes()
}
