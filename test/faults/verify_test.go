//go:build unix

package faults

import (
	"crypto/sha256"
	"strings"
	"testing"

	"github.com/fxamacker/cbor/v2"
	"github.com/klauspost/compress/zstd"
)

// These tests read and write entries as docs/cache.md describes them, without the cache's own code.
const firstLine = "phaselab cache 1\n"

type entry struct {
	Label    struct{ Group, Item string }
	Platform string
	Recipe   string
	Content  [sha256.Size]byte
	Payload  []byte
}

func readEntry(t *testing.T, path string) (e entry) {
	t.Helper()
	plain, err := zstd.DecodeTo(nil, []byte(strings.TrimPrefix(read(t, path), firstLine)))
	check(t, err)
	check(t, cbor.Unmarshal(plain, &e))
	return e
}

func writeEntry(t *testing.T, path string, e entry) {
	t.Helper()
	e.Content = sha256.Sum256(e.Payload)
	plain, err := cbor.Marshal(e)
	check(t, err)
	write(t, path, string(zstd.EncodeTo([]byte(firstLine), plain)))
}

func (l lab) entryOf(stage string) string {
	l.Helper()
	for _, path := range l.entries() {
		if e := readEntry(l.T, path); e.Label.Group+", "+e.Label.Item == stage {
			return path
		}
	}
	l.Fatalf("no entry for %s", stage)
	return ""
}

func TestVerifyAllowsRoundingOnlyFromAnotherPlatform(t *testing.T) {
	t.Parallel()
	l := undisturbed(t, grid)
	l.start("verify", grid).exits(0).says("5 stages recomputed, 5 match")
	l.start("verify", grid, "--all").exits(0).says("27 stages recomputed, 27 match")

	const shard = "grid trials, gauss at n = 24 #2"
	path := l.entryOf(shard)
	honest := readEntry(t, path)
	for _, c := range []struct {
		platform string
		factor   float64
		status   int
	}{
		{honest.Platform, 1.01, 3},
		{honest.Platform, 1 + 1e-15, 3},
		{"plan9/mips", 1 + 1e-15, 0},
		{"plan9/mips", 1 + 1e-5, 3},
	} {
		var trials []float64
		check(t, cbor.Unmarshal(honest.Payload, &trials))
		trials[7] *= c.factor
		payload, err := cbor.Marshal(trials)
		check(t, err)
		forged := honest
		forged.Platform, forged.Payload = c.platform, payload
		writeEntry(t, path, forged)

		before := l.snapshot("cache")
		if p := l.start("verify", grid, "--all").exits(c.status); c.status != 0 {
			p.says("mismatch: "+shard, strings.TrimPrefix(path, l.dir+"/"))
		}
		l.same(l.snapshot("cache"), before)
	}
}
