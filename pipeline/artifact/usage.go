package artifact

import (
	"fmt"
	"regexp"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// refuseUnknownTopics makes cobra's own commands fail on a word that they do not know.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Args = func(_ *cobra.Command, words []string) error {
				topic, rest, err := root.Find(words)
				if err == nil && len(rest) > 0 && topic.HasSubCommands() {
					return fmt.Errorf("unknown command %q for %q", rest[0], topic.CommandPath())
				}
				return err
			}
		case "completion": // Cobra checks the arguments only of a command that can run.
			cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		}
	}
}

// readDecimals keeps the integer flags of a command, and of those below it, from reading 010 as octal.
func readDecimals(cmd *cobra.Command) {
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if kind := flag.Value.Type(); kind == "int" || kind == "uint64" {
			flag.Value = decimal{flag.Value}
		}
	})
	for _, below := range cmd.Commands() {
		readDecimals(below)
	}
}

type decimal struct{ pflag.Value }

var leadingZeros = regexp.MustCompile(`^([+-]?)0[0_]*(\d)`)

func (d decimal) Set(text string) error {
	return d.Value.Set(leadingZeros.ReplaceAllString(text, "$1$2"))
}
