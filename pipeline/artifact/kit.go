package artifact

import (
	"io/fs"

	"phaselab/figures"
	"phaselab/internal"
	"phaselab/pipeline"
	"phaselab/pipeline/fingerprint"
	"phaselab/tables"
)

// kit lets a paper that takes this module from a local folder keep its cache from one build to the next.
var kit = fingerprint.Library{Module: "phaselab", Folders: map[string]fs.FS{
	"pipeline": pipeline.LibrarySource,
	"figures":  figures.LibrarySource,
	"tables":   tables.LibrarySource,
	"internal": internal.LibrarySource,
}}
