// Package experiment turns experiment files, and a paper's own Go, into stages of a graph and then into results.
//
// A paper declares its [Key]s and its [Measure]s, and a [Catalog] of them reads an [Experiment] from TOML.
// A [Builder] lays that out as a [Grid] and adds the stages of each cell. Once the graph has run, the grid gives a [Result].
// An output that is not a grid calls [Add], [Then] and [Plan] itself, and fills in a Result of its own.
package experiment
