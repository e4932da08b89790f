package stages

import (
	"fmt"
	"os"
	"regexp"

	"phaselab/internal/fault"
)

var outputName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$`)

// File adds the experiment in a user's file.
func (b *Builder) File(path string) (Pending, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return Pending{}, fault.Input("%w", err)
	}
	e, err := parseExperiment(text)
	if err != nil {
		return Pending{}, fault.Input("%s: %w", path, err)
	}
	if !outputName.MatchString(e.Name) {
		return Pending{}, fault.Input("%s: name is %q; it may hold only letters, digits, - and _", path, e.Name)
	}
	pending, err := b.Experiment(e)
	if err != nil {
		return Pending{}, fmt.Errorf("%s: %w", path, err)
	}
	return pending, nil
}
