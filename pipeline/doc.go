// Package pipeline runs a graph of pure stages and caches their results by content.
//
// A stage is a struct of parameters with a Run method. [Add] puts one without inputs
// in a [Graph], [Then] one that reads other stages' results, and [Plan] adaptive work
// that asks for more stages in waves. A [Runner] computes what its [Cache] lacks,
// itself or through an [Executor].
//
// A stage's key is the hash of its recipe: its type, its fields, the contents of its
// inputs and the fingerprint of its package's code. Nothing else may influence a
// result, so stages with unexported, func, map or interface fields are refused.
//
// Stages need not import this package: every interface here is met structurally.
package pipeline
