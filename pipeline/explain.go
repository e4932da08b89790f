package pipeline

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"phaselab/pipeline/fingerprint"
)

// NotComputed is the cause given for a stage that the cache has never held.
const NotComputed = "not computed yet"

// A history holds the recipes that the cache has under the labels of unfinished stages.
type history map[Label][]pastRecipe

type pastRecipe struct {
	recipe  recipe
	lastUse time.Time
}

// history reads the whole cache. Keeping no index means that none can go stale.
func (r *Runner) history(g *Graph) (history, error) {
	past := history{}
	for _, n := range g.nodes {
		if n.state != done {
			past[n.label] = nil
		}
	}
	if len(past) == 0 {
		return past, nil
	}
	files, err := r.Cache.files()
	if err != nil {
		return nil, err
	}
	labels, recipes := make([]Label, len(files)), make([]pastRecipe, len(files))
	r.inParallel(len(files), func(i int) {
		e, file, err := readEntry(files[i].path)
		if _, wanted := past[e.Label]; wanted && err == nil && !files[i].unfinished {
			labels[i], recipes[i] = e.Label, pastRecipe{e.Recipe, file.lastUse}
		}
	})
	for i, label := range labels {
		if recipes[i].recipe != "" {
			past[label] = append(past[label], recipes[i])
		}
	}
	return past, nil
}

// causes compares a stage with the nearest one cached under its label, the latest among equals.
func (h history) causes(n *node) []string {
	if n.state == missed && !errors.Is(n.miss, fs.ErrNotExist) {
		return []string{n.miss.Error()}
	}
	if len(h[n.label]) == 0 {
		return []string{NotComputed}
	}
	var nearest []string
	var latest time.Time
	for i, past := range h[n.label] {
		changes := n.changesSince(past.recipe)
		if i == 0 || len(changes) < len(nearest) || len(changes) == len(nearest) && past.lastUse.After(latest) {
			nearest, latest = changes, past.lastUse
		}
	}
	return nearest
}

type recipeLine struct{ kind, name, value string }

func (r recipe) lines() []recipeLine {
	var lines []recipeLine
	for text := range strings.Lines(string(r)) {
		if words := strings.SplitN(strings.TrimSuffix(text, "\n"), " ", 3); len(words) == 3 {
			lines = append(lines, recipeLine{words[0], words[1], words[2]})
		}
	}
	return lines
}

func (n *node) changesSince(past recipe) []string {
	before := map[[2]string]string{}
	for _, line := range past.lines() {
		before[[2]string{line.kind, line.name}] = line.value
	}
	var changes, inputs, folderModules []string
	for _, line := range n.recipe().lines() {
		old, existed := before[[2]string{line.kind, line.name}]
		switch {
		case old == line.value:
		case line.kind == "stage":
			return []string{"method: " + old + " -> " + line.value}
		case line.kind == "input":
			i, _ := strconv.Atoi(line.name) // The node's own recipe wrote it.
			inputs = appendNew(inputs, "input changed: "+n.inputs[i].label.Group)
		case line.kind == "code":
			changes = append(changes, "code changed in "+line.name)
		case line.kind == fingerprint.UnseenFolder:
			changes = append(changes, "the program was rebuilt, and its go:embed line lacks "+path.Join(line.name, "*"))
		case line.kind == fingerprint.UnseenModule:
			folderModules = append(folderModules, line.name)
		case line.kind == "module" && strings.HasPrefix(line.value, fingerprint.SourceVersion):
			changes = append(changes, "code changed in module "+line.name)
		case line.kind == "go":
			changes = append(changes, "Go "+line.name+": "+old+" -> "+line.value)
		case !existed || len(old)+len(line.value) > 60:
			changes = append(changes, inWords(line)+" changed")
		default:
			changes = append(changes, inWords(line)+": "+strings.Trim(old, `"`)+" -> "+strings.Trim(line.value, `"`))
		}
	}
	if len(folderModules) > 0 {
		changes = append(changes, "the program was rebuilt, and it takes "+strings.Join(folderModules, ", ")+" from a local folder")
	}
	changes = append(changes, inputs...)
	if len(changes) == 0 && n.state == missed {
		return []string{"an input or a dependency was removed"}
	}
	return slices.Clip(changes)
}

// inWords turns the field name "Setting.ErrorRate" into "error rate".
func inWords(line recipeLine) string {
	if line.kind != "field" {
		return line.name
	}
	var words []rune
	previous := 'A'
	for _, r := range line.name[strings.LastIndex(line.name, ".")+1:] {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			words = append(words, ' ')
		}
		words, previous = append(words, unicode.ToLower(r)), r
	}
	return string(words)
}
