package stages

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"phaselab/internal/published"
	"phaselab/pipeline"
	"phaselab/tables"
)

// Package is this package's import path. Its fingerprint covers all that computes or renders an output.
var Package = reflect.TypeFor[Builder]().PkgPath()

// A Builder adds to a graph the stages that outputs need.
type Builder struct {
	Graph   *pipeline.Graph
	Profile Profile
	Seed    uint64
	// Published is for overlays only. No stage but a drawing may depend on it.
	Published published.Source

	forecasts *forecasts // of the experiment being added
}

// Threshold adds the oracle threshold of one setting. The function returns it, with a caption, once the graph has run.
func (b *Builder) Threshold(setting Setting) (func() (tables.Cell, string), error) {
	pt, err := setting.resolve()
	if err != nil {
		return nil, err
	}
	c, err := quantileThreshold(site{b, "simulate", setting.describe()}, pt)
	return func() (tables.Cell, string) { return tableCell(c.value()), b.caption(setting.describe(), c.method) }, err
}

// caption states the setting, each method once, and the run.
func (b *Builder) caption(setting string, methods ...string) string {
	var sentences []string
	if setting != "" {
		sentences = append(sentences, "Here "+setting+".")
	}
	for _, method := range methods {
		if method != "" && !slices.Contains(sentences, method) {
			sentences = append(sentences, method)
		}
	}
	sentences = append(sentences, fmt.Sprintf("Seed %d, %s profile.", b.Seed, b.Profile.Name))
	if b.Profile.Rough {
		sentences = append(sentences, "These numbers are rough.")
	}
	return strings.Join(sentences, " ")
}
