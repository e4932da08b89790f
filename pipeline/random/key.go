// Package random draws seeded random numbers with the same bits on every kernel
// and platform. There is no shared state: a Key names a stream by its path,
//
//	NewKey(seed).Named("study").At(n).At(trial).Named("X").At(column)
//
// so a draw does not depend on which other draws were made, or in what order.
package random

import (
	"math/bits"
	"math/rand/v2"
)

// A Key names one stream. It is the 256-bit state of SipHash, at four rounds a
// word, after absorbing the path. Give each key one use: Normal and Uniform
// read the same stream.
type Key struct{ v0, v1, v2, v3 uint64 }

// A step is a kind of path element. It keeps At(3) apart from a name of length 3.
type step uint64

const (
	seedStep step = iota + 1
	indexStep
	nameStep
	textStep
	randStep
)

// NewKey returns the root of all the streams of a seed.
func NewKey(seed uint64) Key {
	sipStart := Key{0x736f6d6570736575, 0x646f72616e646f6d, 0x6c7967656e657261, 0x7465646279746573}
	return sipStart.absorb(seedStep, seed)
}

// At returns the child of k with the given index.
func (k Key) At(index int) Key { return k.absorb(indexStep, uint64(index)) }

// Named returns the child of k with the given name.
func (k Key) Named(name string) Key {
	k = k.absorb(nameStep, uint64(len(name)))
	for len(name) > 0 {
		var word uint64
		size := min(len(name), 8)
		for i := range size {
			word = word<<8 | uint64(name[i])
		}
		k, name = k.absorb(textStep, word), name[size:]
	}
	return k
}

// Rand returns a source of integers and shuffles. Avoid its NormFloat64 and
// ExpFloat64, whose last bits depend on the platform.
func (k Key) Rand() *rand.Rand {
	k = k.absorb(randStep, 0)
	return rand.New(rand.NewPCG(k.v0^k.v1, k.v2^k.v3))
}

func (k Key) absorb(kind step, word uint64) Key {
	v0, v1, v2, v3 := k.v0, k.v1^uint64(kind), k.v2, k.v3^word
	for range 4 {
		v0 += v1
		v2 += v3
		v1 = bits.RotateLeft64(v1, 13) ^ v0
		v3 = bits.RotateLeft64(v3, 16) ^ v2
		v0 = bits.RotateLeft64(v0, 32) + v3
		v2 += v1
		v1 = bits.RotateLeft64(v1, 17) ^ v2
		v3 = bits.RotateLeft64(v3, 21) ^ v0
		v2 = bits.RotateLeft64(v2, 32)
	}
	return Key{v0 ^ word, v1, v2, v3}
}
