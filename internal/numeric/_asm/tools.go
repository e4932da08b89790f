// Package asm holds the generators of phaselab's assembly, one folder for each
// package's amd64 kernels and neon for all those of arm64. It is its own module so
// that users never need avo.
package asm

import _ "github.com/mmcloughlin/avo/build" // Every generator is built on it.
