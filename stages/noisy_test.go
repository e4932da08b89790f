package stages

import "testing"

func TestMovedIsZeroOrTwoToN(t *testing.T) {
	for moved, valid := range map[int]bool{-1: false, 0: true, 1: false, 2: true, 10: true, 11: false} {
		if _, err := (Setting{N: new(10), P: new(3), Moved: &moved}).resolve(); (err == nil) != valid {
			t.Errorf("moved = %d: %v", moved, err)
		}
	}
}
