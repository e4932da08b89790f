//go:build !amd64 && !arm64

package matrix

import "phaselab/internal/numeric/isa"

func kernelFor(isa.Set) kernel { return portable }
