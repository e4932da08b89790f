package pipeline

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"testing"

	"github.com/klauspost/compress/zstd"
)

func entryOf(payload []byte) entry {
	return entry{Label{"group", "item"}, "platform", "stage type T\n", sha256.Sum256(payload), payload, nil}
}

func framed(plain []byte) []byte { return compressor().EncodeAll(plain, []byte(magic)) }

// FuzzEntry tries its input as a file and, to get past the checksum, as the contents of a frame.
func FuzzEntry(f *testing.F) {
	for _, payload := range [][]byte{{1}, bytes.Repeat([]byte("long"), 2000)} {
		f.Add(must(entryOf(payload).marshal()))
		f.Add(must(encoding.Marshal(entryOf(payload))))
	}
	f.Add([]byte("phaselab cache 2\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, file := range [][]byte{data, framed(data)} {
			e, err := unmarshalEntry(file)
			if errors.Is(err, errDamaged) || errors.Is(err, errOtherFormat) {
				continue
			}
			if err != nil || e.Content != sha256.Sum256(e.Payload) {
				t.Fatalf("accepted a wrong hash, or gave an unknown error: %v", err)
			}
			again, err := unmarshalEntry(must(e.marshal()))
			if err != nil || again.Label != e.Label || again.Recipe != e.Recipe || !bytes.Equal(again.Payload, e.Payload) {
				t.Fatalf("%+v came back as %+v, %v", e, again, err)
			}
		}
	})
}

// bomb returns a frame, with no stated size, of that many runs of 128 KiB of zeros.
func bomb(runs int) []byte {
	frame := []byte{0x28, 0xb5, 0x2f, 0xfd, 0, 0x50}
	frame = append(frame, bytes.Repeat([]byte{0x02, 0, 0x10, 0}, runs-1)...)
	return append(frame, 0x03, 0, 0x10, 0)
}

func TestDecodingIsBoundedInMemory(t *testing.T) {
	if plain, err := zstd.DecodeTo(nil, bomb(3)); err != nil || len(plain) != 3<<17 {
		t.Fatalf("the bomb is a dud: %d bytes, %v", len(plain), err)
	}
	// The limits count every allocation, and a growing buffer allocates some six times its final size.
	const little, much = 4 << 20, 8 * maxEntryBytes
	ours := func(frames []byte) []byte { return append([]byte(magic), frames...) }
	payload := func(head string) []byte { return framed([]byte("\xa1\x67Payload" + head)) }
	for _, c := range []struct {
		name  string
		file  []byte
		size  int64 // to which the file is extended
		limit uint64
		want  error
	}{
		{"2 GiB in one frame", ours(bomb(1 << 14)), 0, much, errDamaged},
		{"2 GiB in many frames", ours(bytes.Repeat(bomb(16), 1<<10)), 0, much, errDamaged},
		{"a stated size of 1 TiB", ours([]byte("\x28\xb5\x2f\xfd\xe0\x00\x00\x00\x00\x00\x01\x00\x00\x01\x00\x00")), 0, little, errDamaged},
		{"a window of 2 TiB", ours([]byte("\x28\xb5\x2f\xfd\x00\xf8\x01\x00\x00")), 0, little, errDamaged},
		{"a long byte string", payload("\x5b\x00\x00\x01\x00\x00\x00\x00\x00"), 0, little, errDamaged},
		{"a long array", payload("\x9a\x03\xff\xff\xff"), 0, little, errDamaged},
		{"a long map", framed([]byte("\xba\x7f\xff\xff\xff")), 0, little, errDamaged},
		{"deep nesting", framed(bytes.Repeat([]byte{0x81}, 1<<18)), 0, little, errDamaged},
		{"a huge file", must(entryOf([]byte{1}).marshal()), 1 << 30, little, errDamaged},
		{"a huge file of another format", []byte("phaselab cache 2\n"), 1 << 30, little, errOtherFormat},
	} {
		path := filepath.Join(t.TempDir(), "entry")
		if err := errors.Join(os.WriteFile(path, c.file, 0o666), os.Truncate(path, max(c.size, int64(len(c.file))))); err != nil {
			t.Fatal(err)
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, _, err := readEntry(path)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, c.want) || used > c.limit {
			t.Errorf("%s: %v after allocating %d bytes; want %v within %d", c.name, err, used, c.want, c.limit)
		}
	}
}

func TestAFieldThatEncodingWouldDropIsRefused(t *testing.T) {
	type result struct {
		Dropped int `json:"-"`
	}
	if checkPlain(reflect.TypeFor[[]result](), map[reflect.Type]bool{}) == nil {
		t.Error("accepted")
	}
}
