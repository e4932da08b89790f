package stages

import (
	"slices"
	"strings"

	"phaselab/internal/fault"
	"phaselab/stages/shuffled/model"
)

// shuffledKeys lists what each measure of the first paper reads besides n, m and p.
var shuffledKeys = func() map[string][]string {
	const draws, h = "spectrum signal design trials ", " moved moved_share"
	keys := map[string][]string{}
	for names, read := range map[string]string{
		"prop1 prop2 lemma1 remark4": "spectrum signal",
		"cycles bound":               "spectrum signal error_level",
		"pole " + equation20Measure:  "",
		"snr-search":                 draws + "error_level search_top",
		"threshold noisy-search":     draws + "estimator error_level" + h,
		"moved-search":               draws + "estimator snr error_level",
		"recovery matched":           draws + "estimator snr" + h,
		recoveryMeasure:              draws + "estimator snr",
	} {
		for name := range strings.FieldsSeq(names) {
			keys[name] = strings.Fields("n m p " + read)
		}
	}
	return keys
}()

// descentKeys lists what the other measures read.
var descentKeys = strings.Fields("n d ratio covariance kappa noise trials design")

// uses reports whether a measure's value at a setting depends on the key.
func uses(measure string, s Setting, key string) bool {
	keys, isShuffled := shuffledKeys[measure]
	if !isShuffled {
		keys = descentKeys
	}
	if !slices.Contains(keys, key) {
		return false
	}
	switch key {
	case "spectrum":
		return valueOr(s.Signal, model.Diagonal) == model.Diagonal
	case "noise":
		return !strings.HasSuffix(measure, "-discrepancy")
	case "moved", "moved_share":
		// One of the two may have overridden the other.
		return s.gives(key) && (s.Estimator == nil && measure != "threshold" || valueOr(s.Estimator, Oracle) != Oracle)
	}
	return true
}

func (l gridLine) uses(key string) bool {
	return slices.ContainsFunc(l.cells, func(c gridCell) bool { return uses(l.row.Measure, c.setting, key) })
}

// accepts also allows what misleads nobody: trials where none are run, and a design beside
// a formula of the first paper, which is a prediction for every design.
func (l gridLine) accepts(key string) bool {
	return l.uses(key) || key == "trials" || key == "design" && shuffledKeys[l.row.Measure] != nil
}

// withoutRepeats keeps one of the lines that differ only in keys which they do not use.
func withoutRepeats(lines []gridLine) []gridLine {
	var kept []gridLine
	for _, line := range lines {
		unused := func(c choice) bool { return !line.uses(c.axis.key) }
		if !slices.ContainsFunc(line.choices, func(c choice) bool { return c.index > 0 && unused(c) }) {
			line.choices = slices.DeleteFunc(line.choices, unused)
			kept = append(kept, line)
		}
	}
	return kept
}

// checkKeys refuses a key that changes no number: a row's own must serve that row, and a shared one some row.
func (g grid) checkKeys() error {
	for _, row := range g.Rows {
		for _, key := range givenKeys(row.Setting, row.Sweep) {
			if !slices.ContainsFunc(g.lines, func(l gridLine) bool { return l.row.index == row.index && l.accepts(key) }) {
				return g.blame(&row, fault.Input("%s would be ignored: the measure %s does not use it%s", key, row.Measure, adviceOn(key)))
			}
		}
	}
	for _, key := range givenKeys(g.Setting, g.Sweep) {
		if !slices.ContainsFunc(g.lines, func(l gridLine) bool { return l.accepts(key) }) {
			return g.blame(nil, fault.Input("%s would be ignored: no row's measure uses it%s", key, adviceOn(key)))
		}
	}
	return nil
}

func givenKeys(setting Setting, sweep Sweep) []string {
	keys, _ := setting.keys()
	for _, a := range sweep.axes() {
		keys = append(keys, a.key)
	}
	return keys
}

func adviceOn(key string) string {
	switch key {
	case "moved", "moved_share":
		return `. Give one of moved and moved_share, to threshold, recovery or matched with estimator "paper" or "alternating"`
	case "spectrum":
		return `. It is for the first paper's measures, with signal "diagonal"`
	case "noise":
		return ". It is the σ² of the second paper's MSE; the first paper's noise is given as snr"
	}
	var users []string
	for _, name := range measureNames() {
		if uses(name, Setting{}, key) {
			users = append(users, name)
		}
	}
	return ". It is for " + strings.Join(users, ", ")
}

// keyNotes points out the rows that are flat only because they do not use the key across.
func (g grid) keyNotes() []string {
	var flat []string
	for _, line := range g.lines {
		if len(line.cells) > 1 && !line.uses(g.across.key) {
			flat = append(flat, line.label(""))
		}
	}
	if flat == nil {
		return nil
	}
	return []string{"These rows do not use " + keyLabel(g.across.key) + ", and repeat one value: " + strings.Join(flat, "; ") + "."}
}
