package pipeline

import "embed"

// LibrarySource is this folder, by which another module's cache keys tell one state of the kit from another.
//
//go:embed * */* */*/*
var LibrarySource embed.FS
