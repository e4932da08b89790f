package experiment

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Catalog is the measures and keys that experiment files may name.
type Catalog struct {
	keys     []key // in the order in which they are stated and swept
	measures map[string]Measure
}

// Add takes in one paper's measures and their keys. Order may list keys in the order in which to state them.
// Papers may share a key's name, each with its own limits, but not with another type.
func (c *Catalog) Add(measures []Measure, order Keys) error {
	if c.measures == nil {
		c.measures = map[string]Measure{}
	}
	for _, m := range measures {
		if _, taken := c.measures[m.Name]; taken {
			return fmt.Errorf("two measures are named %q", m.Name)
		}
		c.measures[m.Name] = m
	}
	for _, k := range keysOf(measures, order) {
		if known, ok := c.key(k.Name); !ok {
			c.keys = append(c.keys, k)
		} else if known.kind != k.kind {
			return fmt.Errorf("two keys of different types are named %q", k.Name)
		}
	}
	return nil
}

// keysOf lists each key of the measures once, those of order first.
func keysOf(measures []Measure, order Keys) []key {
	all := slices.Clone(order)
	for _, m := range measures {
		all = slices.Concat(all, m.Keys, m.Tolerates)
	}
	var keys []key
	for _, k := range append(all, Trials, Precision) {
		if k := k.declared(); !slices.ContainsFunc(keys, func(known key) bool { return known.Name == k.Name }) {
			keys = append(keys, k)
		}
	}
	return keys
}

func (c *Catalog) key(name string) (key, bool) {
	if i := slices.IndexFunc(c.keys, func(k key) bool { return k.Name == name }); i >= 0 {
		return c.keys[i], true
	}
	return key{}, false
}

// Measure looks up a measure by name.
func (c *Catalog) Measure(name string) (Measure, error) {
	m, ok := c.measures[name]
	if !ok {
		return m, oneOf("measure", name, c.MeasureNames())
	}
	return m, nil
}

// MeasureNames lists the measures in alphabetical order.
func (c *Catalog) MeasureNames() []string { return slices.Sorted(maps.Keys(c.measures)) }

// KeyNames lists the keys.
func (c *Catalog) KeyNames() []string {
	names := make([]string, len(c.keys))
	for i, k := range c.keys {
		names[i] = k.Name
	}
	return names
}

// Describe lists the keys of s that a caption should state, as in "n = 500, m = 20".
func (c *Catalog) Describe(s Setting) string {
	var parts []string
	for _, k := range c.keys {
		if s.gives(k.Name) && !k.Unstated {
			parts = append(parts, k.label()+" = "+s[k.Name].Text)
		}
	}
	return strings.Join(parts, ", ")
}

// override is With, where a key also removes the one that it Replaces or is replaced by.
func (c *Catalog) override(s, other Setting) Setting {
	joined := s.With()
	for _, k := range c.keys {
		if k.Replaces != "" && (other.gives(k.Name) || other.gives(k.Replaces)) {
			delete(joined, k.Name)
			delete(joined, k.Replaces)
		}
	}
	maps.Copy(joined, other)
	return joined
}

func (c *Catalog) axes(s Sweep) []axis {
	var axes []axis
	for _, k := range c.keys {
		if values, swept := s[k.Name]; swept {
			axes = append(axes, axis{k, values})
		}
	}
	return axes
}
