package random

import (
	"fmt"
	"math/bits"
	"testing"
)

func TestDifferentPathsGiveDifferentKeys(t *testing.T) {
	names := []string{"", "\x00", "\x00\x00", "\x01", "a", "b", "ab", "ba", "\x00a", "a\x00", "12345678", "123456789", "9"}
	level := []Key{NewKey(0), NewKey(1), NewKey(1 << 63)}
	seen := map[Key]bool{}
	for depth := range 4 {
		var next []Key
		for _, k := range level {
			if seen[k] {
				t.Fatalf("a key repeats at depth %d", depth)
			}
			seen[k] = true
			for _, name := range names {
				next = append(next, k.Named(name))
			}
			for _, index := range []int{-1, 0, 1, 2, 'a'} {
				next = append(next, k.At(index))
			}
		}
		level = next
	}
}

func TestOneBitOfAnIndexChangesHalfOfEveryWord(t *testing.T) {
	const n = 1000
	root := NewKey(1)
	for bit := range bits.UintSize {
		var changed [4]int
		for i := range n {
			index := bits.RotateLeft(uint(i), bit+1)
			a, b := root.At(int(index)), root.At(int(index^1<<bit))
			for word, difference := range []uint64{a.v0 ^ b.v0, a.v1 ^ b.v1, a.v2 ^ b.v2, a.v3 ^ b.v3} {
				changed[word] += bits.OnesCount64(difference)
			}
		}
		for word, count := range changed {
			checkScore(t, fmt.Sprintf("the effect of bit %d on word %d", bit, word), float64(count), 32*n, 16*n)
		}
	}
}

func BenchmarkAt(b *testing.B) {
	k := NewKey(1)
	for b.Loop() {
		k = k.At(7)
	}
}
