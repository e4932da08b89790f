//go:build !amd64 && !arm64

package screen

import "phaselab/internal/isa"

func kernelsFor(isa.Set) kernels { return portable }
