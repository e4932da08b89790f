package rivals

import (
	"math"

	"phaselab/pipeline/random"
)

// batchDraws is the number of draws from each tilt. Finding the tilt costs about as much as ten.
const batchDraws = 24

var (
	// loneRuns are the most stays in each family of rings with one jump.
	loneRuns = []int{1, 2, 3, 5, 8, 12, 18, 27, 41}
	// mostStays limits the rings with more jumps. A longer one nearly always holds a winner with fewer.
	mostStays = []int{2: 5, 3: 3, 4: 1, 5: 0}
)

// A family is the rings with so many jumps, and from least to most stays in all.
type family struct {
	jumps, least, most int

	batches int
	cost    float64 // of the last batch, where one of small windows is about 1
	plain   float64 // the sum over batches of the expected number that beat the truth
	winners []winner
}

// A winner is a drawn rival that beats the truth, and comes first in its window.
type winner struct {
	weight                float64 // the expected number of rivals that it stands for in its batch
	z, coupling, exposure float64
}

// count returns the expected number of the family that come first in their window.
func (f *family) count() (sum float64) {
	for _, w := range f.winners {
		sum += f.number(w)
	}
	return sum
}

// number returns the expected number of rivals that a winner stands for. As in Ionides's truncated importance
// sampling, no weight may exceed the mean by more than the root of the number of draws.
func (f *family) number(w winner) float64 {
	return min(w.weight, f.plain/math.Sqrt(float64(f.batches*batchDraws))) / float64(f.batches)
}

// addBatch picks a member of the family, and returns roughly how many winners it stands for. If they are more
// than floor, it draws some. The draws are a rule of integration: the same ones serve every setting and seed.
func (s *sampler) addBatch(f *family, floor float64) (rough float64) {
	key := random.NewKey(0).Named("rivals").At(f.jumps).At(f.least).At(f.batches)
	stays, number := s.member(f, evenly(f.batches))
	f.batches++
	if number == 0 {
		return 0
	}
	if rough = number * s.aim(ring(stays...)); rough <= floor {
		return rough
	}
	f.cost = 0.5 + float64(len(s.singular)*len(s.singular))/1000
	for i := range batchDraws {
		weight := number * s.draw(key.At(i)) / batchDraws
		f.plain += weight
		if s.z() >= farTail {
			continue
		}
		s.drawScores(key.At(i).Named("rest"), (float64(i)+0.5)/batchDraws)
		if s.comesFirst() {
			f.winners = append(f.winners, winner{weight: weight, z: s.z(), coupling: s.coupling(), exposure: s.exposure()})
		}
	}
	return rough
}

// evenly returns the i-th of a sequence that fills (0, 1) evenly at any length.
func evenly(i int) float64 { return math.Mod(float64(i+1)*math.Phi, 1) }
