package provenance

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"phaselab/internal/atomicfile"
	"phaselab/pipeline"
)

// computedFile lists the stages of trials that runs into this folder computed themselves, one short key on each line.
const computedFile = recordFolder + "/computed.txt"

// shortKey is long enough to tell apart the stages of one folder.
func shortKey(w pipeline.Work) string { return w.Key.String()[:12] }

// TrialsOf counts the trials of each stage behind an output, by its short key.
func TrialsOf(work []pipeline.Work) map[string]int {
	trials := make(map[string]int, len(work))
	for _, w := range work {
		trials[shortKey(w)] = w.Units
	}
	return trials
}

func (d Dir) computed() (map[string]bool, error) {
	text, err := os.ReadFile(d.Path(computedFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	keys := map[string]bool{}
	for key := range strings.FieldsSeq(string(text)) {
		keys[key] = true
	}
	return keys, nil
}

// NoteComputed remembers which of the work this run did itself.
func (d Dir) NoteComputed(work []pipeline.Work) error {
	work = slices.DeleteFunc(slices.Clone(work), func(w pipeline.Work) bool { return !w.Ran })
	if len(work) == 0 {
		return nil
	}
	keys, err := d.computed()
	if err != nil {
		return err
	}
	for _, w := range work {
		keys[shortKey(w)] = true
	}
	return atomicfile.Replace(d.Path(computedFile), []byte(strings.Join(slices.Sorted(maps.Keys(keys)), "\n")+"\n"))
}

// A TrialCount says where the trials behind some outputs came from.
type TrialCount struct {
	Computed int `json:"computed"` // by runs into this folder
	Cached   int `json:"cached"`   // anywhere else
}

// CountTrials counts each trial once, however many of the records share it.
func (d Dir) CountTrials(records []Record) (count TrialCount, err error) {
	computed, err := d.computed()
	all := map[string]int{}
	for _, r := range records {
		maps.Copy(all, r.Trials)
	}
	for key, trials := range all {
		if computed[key] {
			count.Computed += trials
		} else {
			count.Cached += trials
		}
	}
	return count, err
}
