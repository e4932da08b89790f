package artifact

import (
	"context"

	"phaselab/pipeline/estimate"
	"phaselab/pipeline/experiment"
)

// Measure takes the named measures at one setting, through the cache and the executor, and says how in a caption.
func (a *App) Measure(ctx context.Context, s experiment.Setting, measures ...string) (values []estimate.Estimate, caption string, err error) {
	j, err := a.build(request{Profile: a.profile, Seed: a.Seed, Measures: measures, Setting: s})
	if err != nil {
		return nil, "", err
	}
	if err := a.execute(ctx, j); err != nil {
		return nil, "", err
	}
	var methods []string
	for _, c := range j.cells {
		values, methods = append(values, c.Value()), append(methods, c.Method)
	}
	return values, a.builder(j, "").Caption(a.catalog.Describe(s), methods...), nil
}

func (a *App) addMeasures(j *job) error {
	b := a.builder(j, "simulate")
	for _, name := range j.Measures {
		m, err := b.Measure(name)
		if err != nil {
			return err
		}
		j.cells = append(j.cells, b.At(b.Describe(j.Setting)+": "+name).Measure(m, j.Setting))
	}
	_, err := b.Close()
	return err
}
