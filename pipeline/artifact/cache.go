package artifact

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"phaselab/internal/fault"
	"phaselab/pipeline"
	"phaselab/tables"
)

func (a *App) cacheCommand() *cobra.Command {
	cache := &cobra.Command{
		Use:   "cache",
		Short: "Show or prune the cache",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return fault.Input("say `cache info`, `cache list` or `cache prune`")
		},
	}
	info := &cobra.Command{
		Use:   "info",
		Short: "Show the cache's size, by group of stages",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return a.cacheInfo() },
	}
	list := &cobra.Command{
		Use:   "list",
		Short: "Print each entry's key, the hash of its result, and its stage",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return a.cacheList() },
	}
	var olderThan string
	var dryRun bool
	prune := &cobra.Command{
		Use:     "prune --older-than AGE",
		Short:   "Delete the entries that no run has used lately",
		Example: a.examples("cache prune --older-than 30d --dry-run"),
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return a.prune(olderThan, dryRun) },
	}
	prune.Flags().StringVar(&olderThan, "older-than", "", "time since last use, such as 30d, 12h or 0s")
	prune.Flags().BoolVar(&dryRun, "dry-run", false, "count, but delete nothing")
	cache.AddCommand(info, list, prune)
	return cache
}

func size(u pipeline.Usage) string {
	if u.Bytes < 1e6 {
		return fmt.Sprintf("%.1f kB", float64(u.Bytes)/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(u.Bytes)/1e6)
}

func (a *App) cacheInfo() error {
	info, err := a.runner.Cache.Info()
	if err != nil {
		return err
	}
	if a.JSON {
		return PrintJSON(a, info)
	}
	a.Printf("%s: %d entries, %s\n", a.cache, info.Total.Files, size(info.Total))
	var lines [][]string
	for _, group := range slices.Sorted(maps.Keys(info.Groups)) {
		lines = append(lines, []string{group, strconv.Itoa(info.Groups[group].Files), size(info.Groups[group])})
	}
	a.Printf("%s", tables.Align(lines))
	return nil
}

func (a *App) cacheList() error {
	list, err := a.runner.Cache.List()
	if err != nil {
		return err
	}
	if a.JSON {
		return PrintJSON(a, list)
	}
	for _, e := range list {
		a.Printf("%s %s %s\n", e.Key, e.Result, tables.Printable(e.Stage))
	}
	return nil
}

// parseAge reads a Go duration, or a number of days.
func parseAge(text string) (time.Duration, error) {
	hours, inDays := strings.CutSuffix(strings.ToLower(text), "d")
	unit := time.Duration(1)
	if inDays {
		hours, unit = hours+"h", 24
	}
	age, err := time.ParseDuration(hours)
	if err != nil || age < 0 || age*unit/unit != age || inDays && strings.ContainsAny(hours[:len(hours)-1], "hms") {
		return 0, fault.Input("--older-than is %q; give an age such as 30d, 12h or 0s", text)
	}
	return age * unit, nil
}

func (a *App) prune(olderThan string, dryRun bool) error {
	age, err := parseAge(olderThan)
	if err != nil {
		return err
	}
	pruned, err := a.runner.Cache.Prune(time.Now().Add(-age), dryRun)
	switch {
	case err != nil:
		return err
	case a.JSON:
		return PrintJSON(a, pruned)
	case dryRun:
		a.Printf("would delete %d entries, %s\n", pruned.Files, size(pruned))
	default:
		a.Printf("deleted %d entries, %s\n", pruned.Files, size(pruned))
	}
	return nil
}
