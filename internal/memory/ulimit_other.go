//go:build !linux

package memory

import "math"

func addressSpaceLeft() float64 { return math.Inf(1) }
