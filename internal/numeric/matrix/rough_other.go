//go:build !amd64 && !arm64

package matrix

import "phaselab/internal/numeric/isa"

func roughKernelFor(isa.Set) roughKernel { return roughKernel{} }
