package function

import "testing"

func TestSeedsAreDistinctAndFit31Bits(t *testing.T) {
	const trials = 200_000 // Random seeds would collide about nine times.
	seen, high, shared := map[int32]bool{}, 0, 0
	for number := range trials {
		seed := Simulation{Seed: 1}.seedOf(number)
		if seed < 0 || seen[seed] {
			t.Fatalf("trial %d has the seed %d", number, seed)
		}
		seen[seed], high = true, high+int(seed>>30)
	}
	for number := range 1000 {
		if seen[Simulation{Seed: 2}.seedOf(number)] {
			shared++
		}
	}
	if high < 0.49*trials || high > 0.51*trials || shared > 3 {
		t.Errorf("%d seeds have their top bit set, and another run shares %d of its first 1000", high, shared)
	}
}

func TestShardsDoNotDependOnHowManyTrialsAreAskedFor(t *testing.T) {
	all := Simulation{}.Shards(50_000)
	for _, trials := range []int{5, 20, 50, 100, 200, 500, 1000, 2000, 10_000, 20_000} {
		next := 0
		for i, shard := range (Simulation{}).Shards(trials) {
			if shard.First != next || shard.Count != all[i].Count {
				t.Fatalf("shard %d of %d trials is %+v", i, trials, shard)
			}
			next += shard.Count
		}
		if next != trials {
			t.Errorf("%d trials are computed for %d", next, trials)
		}
	}
}
