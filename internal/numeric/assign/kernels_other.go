//go:build !amd64 && !arm64

package assign

import "phaselab/internal/numeric/isa"

func kernelsFor(isa.Set) kernels { return portable }
