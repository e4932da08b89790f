//go:build !amd64 && !arm64

package screen

import "phaselab/internal/numeric/isa"

func kernelsFor(isa.Set) kernels { return portable }
