// Package minsum solves the assignment problem by min-sum message passing: the updates (6) and
// the selection rule (5) of the shuffled-regression paper, in O(n²) time a sweep.
package minsum

import (
	"context"
	"fmt"
	"math"
	"slices"
)

// A Result is how a run ended.
type Result struct {
	// Converged means that rule (5) selected a permutation, and the messages proved it optimal.
	Converged bool
	Column    []int // the column of each row; nil unless Converged
	Sweeps    int
}

// Solve passes messages, from zero, on n×n finite costs given row after row. It gives up after
// maxSweeps: the sweeps needed grow without bound as the two best assignments near a tie.
func Solve(ctx context.Context, n int, costs []float64, maxSweeps int) (Result, error) {
	if n < 2 || len(costs) != n*n || maxSweeps < 1 {
		return Result{}, fmt.Errorf("n = %d, %d costs, %d sweeps: need n ≥ 2, n² costs and a sweep", n, len(costs), maxSweeps)
	}
	if at := slices.IndexFunc(costs, func(c float64) bool { return math.IsNaN(c) || math.IsInf(c, 0) }); at >= 0 {
		return Result{}, fmt.Errorf("the cost of row %d, column %d is %v; it must be finite", at/n, at%n, costs[at])
	}
	g := newGraph(n, costs)
	column, held, prices := make([]int, n), make([]int, n), make([]float64, n)
	for sweep := 1; sweep <= maxSweeps; sweep++ {
		if err := ctx.Err(); err != nil {
			return Result{}, err
		}
		g.sweep()
		if !g.selection(column) {
			clear(held) // no permutation equals this
			continue
		}
		// While one permutation is selected, the messages on its edges are Bellman-Ford
		// iterates. Their running minima come to rest unless some cycle improves on it.
		fresh, resting := !slices.Equal(column, held), true
		for i, j := range column {
			if message := g.rows[i].to(j); fresh || message < prices[i] {
				prices[i], resting = message, false
			}
		}
		if resting && g.proves(column, prices) {
			return Result{Converged: true, Column: column, Sweeps: sweep}, nil
		}
		copy(held, column)
	}
	return Result{Sweeps: maxSweeps}, nil
}

// A node is a row or a column. Each of its messages is a minimum over all its edges but
// one, so they take two values: second along the best edge, and least along the others.
type node struct {
	least, second float64
	best          int
}

func (v node) to(other int) float64 {
	if other == v.best {
		return v.second
	}
	return v.least
}

func (v *node) offer(value float64, from int) {
	switch {
	case value >= v.second:
	case value < v.least:
		*v = node{least: value, second: v.least, best: from}
	default:
		v.second = value
	}
}

type graph struct {
	byRow, byColumn []float64
	rows, columns   []node
}

func newGraph(n int, costs []float64) graph {
	g := graph{byRow: costs, byColumn: make([]float64, n*n), rows: make([]node, n), columns: make([]node, n)}
	for i := range n {
		for j := range n {
			g.byColumn[j*n+i] = costs[i*n+j]
		}
	}
	return g
}

// sweep applies (6) to the rows, and then to the columns.
func (g graph) sweep() {
	send(g.columns, g.rows, g.byColumn)
	send(g.rows, g.columns, g.byRow)
}

// send renews the receivers. Each sender's costs are contiguous.
func send(senders, receivers []node, costs []float64) {
	n := len(receivers)
	for i := range receivers {
		receivers[i] = node{least: math.Inf(1), second: math.Inf(1)}
	}
	for k, sender := range senders {
		line := costs[k*n:][:n]
		for i := range receivers {
			receivers[i].offer(line[i]-sender.to(i), k)
		}
	}
}

// selection applies (5) and reports whether it gives a permutation. Just after a sweep, an
// edge meets (5) exactly when it is its column's strictly best.
func (g graph) selection(column []int) bool {
	for i := range column {
		column[i] = -1
	}
	for j, v := range g.columns {
		if v.least == v.second || column[v.best] >= 0 {
			return false
		}
		column[v.best] = j
	}
	return true
}

// proves reports whether the rows' prices show, by duality, that no assignment is cheaper.
func (g graph) proves(column []int, prices []float64) bool {
	n := len(column)
	for owner, j := range column {
		line := g.byColumn[j*n:][:n]
		columnPrice := line[owner] - prices[owner]
		for i, cost := range line {
			if i != owner && cost-columnPrice < prices[i] {
				return false
			}
		}
	}
	return true
}
