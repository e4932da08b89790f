package commands

import (
	"maps"
	"math"

	"github.com/spf13/cobra"

	"phaselab/pipeline/experiment"
	"phaselab/stages/shuffled/measures"
	"phaselab/stages/shuffled/model"
	"phaselab/tables"
)

// settingFlags are the flags that stand for keys of the first paper.
type settingFlags struct {
	cmd  *cobra.Command
	keys map[string]func() experiment.Setting // by the flag's name
}

// newSettingFlags adds those that simulate and predict share.
func newSettingFlags(cmd *cobra.Command) settingFlags {
	s, flags := settingFlags{cmd, map[string]func() experiment.Setting{}}, cmd.Flags()
	bind(s, measures.N, flags.Int, "n", 0, "rows")
	bind(s, measures.M, flags.Int, "m", 0, "columns of Y")
	bind(s, measures.ErrorLevel, flags.Float64, "error-level", measures.DefaultErrorLevel, "share of trials that may fail")
	spectrum := flags.Float64Slice("spectrum", nil, "singular values of B, in equal blocks, such as 1,0.5; the first ones take any spare columns")
	flags.Lookup("spectrum").DefValue = "1"
	s.keys["spectrum"] = func() experiment.Setting { return measures.Spectrum.Is(model.Spectrum(*spectrum)) }
	return s
}

// bind defines a flag that sets a key.
func bind[T ~int | ~float64 | ~string](s settingFlags, key experiment.Key[T], define func(string, T, string) *T, name string, byDefault T, usage string) {
	value := define(name, byDefault, usage)
	s.keys[name] = func() experiment.Setting { return key.Is(*value) }
}

// setting gives the keys whose flags were used.
func (s settingFlags) setting() experiment.Setting {
	setting := experiment.Setting{}
	for name, key := range s.keys {
		if s.cmd.Flags().Changed(name) {
			maps.Copy(setting, key())
		}
	}
	return setting
}

// finite returns v, or the Number that JSON prints as null.
func finite(v float64) tables.Number {
	if math.IsInf(v, 0) {
		return tables.Absent()
	}
	return tables.Number(v)
}
