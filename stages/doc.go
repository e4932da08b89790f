// Package stages turns experiments into a graph of stages, and the graph's results into outputs.
// The science lives in its subpackages, which know nothing of caching or rendering: shuffled/ for
// the first paper, descent/ for the second, and estimate for numbers with errors.
//
// Start at targets.go, which lists every output. Each is added to a [Builder] (builder.go), scaled
// by a [Profile] (profile.go), and finished as an [Output] (output.go).
//
// The engine runs experiment files, both users' and those in experiments/:
//
//	experiment, file, keys, template   read, check and write a file
//	setting, point, descent_point      a cell's keys, as given and then resolved
//	measures                           what a row can ask for
//	measure, measure_noisy, estimator  the stages behind the first paper's measures
//	descent_measures, _discrepancy     and behind the second's
//	grid, grid_table, grid_figure      lay out the cells, and render them
//	curves, curve_claims               recovery curves, and the claims of Figures 2 to 4
//
// The other check_ and descent_ files are glue: each adds the stages of one or two outputs of that
// name, and words their claims, with help from misfit and descent_identity.
// The files predict and risk answer the commands of those names.
package stages
