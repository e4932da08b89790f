//go:build !amd64 && !arm64

package assign

import "phaselab/internal/isa"

func kernelsFor(isa.Set) kernels { return portable }
