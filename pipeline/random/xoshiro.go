package random

import (
	"math"
	"math/bits"
)

// lanes is the number of generators in a stream, whatever the vector width.
const lanes = 8

// A xoshiro holds the four state words of one xoshiro256++ generator (Blackman
// and Vigna) for each lane. Value i of a draw comes from lane i mod lanes.
type xoshiro [4][lanes]uint64

// seed spreads each word of the key over the lanes with SplitMix64.
func (s *xoshiro) seed(k Key) {
	var offset uint64
	for lane := range lanes {
		offset += 0x9e3779b97f4a7c15
		s[0][lane] = splitMix(k.v0 + offset)
		s[1][lane] = splitMix(k.v1 + offset)
		s[2][lane] = splitMix(k.v2 + offset)
		s[3][lane] = splitMix(k.v3 + offset)
	}
}

func splitMix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// uniformGo fills dst with draws that are uniform between -scale and scale.
func uniformGo(s *xoshiro, dst []float64, scale float64) {
	for lane := range lanes {
		s0, s1, s2, s3 := s[0][lane], s[1][lane], s[2][lane], s[3][lane]
		for i := lane; i < len(dst); i += lanes {
			dst[i] = scale * signedUnit(bits.RotateLeft64(s0+s3, 23)+s0)
			s2 ^= s0
			s3 ^= s1
			s0, s1, s2, s3 = s0^s3, s1^s2, s2^s1<<17, bits.RotateLeft64(s3, 45)
		}
		s[0][lane], s[1][lane], s[2][lane], s[3][lane] = s0, s1, s2, s3
	}
}

// signedUnit maps a word to an odd multiple of 2⁻⁵³ in (-1, 1), so never to zero.
// The top 52 bits give the size and the lowest gives the sign.
func signedUnit(word uint64) float64 {
	size := math.Float64frombits(oneBits|word>>12) - (1 - 0x1p-53)
	return math.Float64frombits(math.Float64bits(size) | word<<63)
}
