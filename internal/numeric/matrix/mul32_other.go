//go:build !amd64 && !arm64

package matrix

import "phaselab/internal/numeric/isa"

func kernel32For(isa.Set) kernel32 { return kernel32{} }
