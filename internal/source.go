// Package internal is the ground floor: the packages below it import nothing above it.
package internal

import "embed"

// LibrarySource is this folder, by which another module's cache keys tell one state of the kit from another.
//
//go:embed * */*.go numeric/[^_]*/*
var LibrarySource embed.FS
