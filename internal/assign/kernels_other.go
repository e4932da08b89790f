//go:build !amd64

package assign

import "phaselab/internal/isa"

func kernelsFor(isa.Set) kernels { return portable }
