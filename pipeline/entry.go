package pipeline

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"regexp"
	"sync"

	"github.com/klauspost/compress/zstd"

	"phaselab/pipeline/reads"
)

const (
	formatVersion = "1"
	magic         = "phaselab cache " + formatVersion + "\n"
	// maxEntryBytes bounds an entry before and after compression.
	maxEntryBytes = 64 << 20
	// headBytes is enough to hold the first line of any version.
	headBytes = 64
)

// A block is scratch space of the size of a disk block. Nearly every entry fits in one.
type block [4096]byte

var blocks = sync.Pool{New: func() any { return new(block) }}

var anyMagic = regexp.MustCompile(`^phaselab cache [0-9]+\n`)

// The reasons for a miss, besides the file's absence.
var (
	errDamaged     = errors.New("entry damaged")
	errOtherFormat = errors.New("entry of an unknown format version")
)

// An entry is one cached result. Its file is the magic line and then one zstd frame,
// with a checksum, of the entry as CBOR.
type entry struct {
	Label    Label
	Platform string
	Recipe   recipe
	Content  contentHash
	Payload  []byte
	Reads    []reads.File `cbor:",omitempty"`
}

var (
	compressor = newCompressor(zstd.WithEncoderLevel(zstd.SpeedDefault))
	// Within one block, entropy coding saves no disk, and its tables take most of the time of reading.
	lightCompressor = newCompressor(zstd.WithNoEntropyCompression(true))
	decompressor    = sync.OnceValue(func() *zstd.Decoder {
		return must(zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecoderMaxMemory(maxEntryBytes)))
	})
)

func newCompressor(effort zstd.EOption) func() *zstd.Encoder {
	return sync.OnceValue(func() *zstd.Encoder {
		return must(zstd.NewWriter(nil, effort, zstd.WithEncoderConcurrency(2), zstd.WithWindowSize(1<<20), zstd.WithEncoderCRC(true)))
	})
}

func (e entry) marshal() ([]byte, error) {
	plain, err := encoding.Marshal(e)
	if err != nil {
		return nil, err
	}
	if len(plain) > maxEntryBytes-1<<20 {
		return nil, errors.New("its result is too large to cache: split the stage")
	}
	if len(plain) <= len(block{})-headBytes {
		return lightCompressor().EncodeAll(plain, []byte(magic)), nil
	}
	return compressor().EncodeAll(plain, []byte(magic)), nil
}

func unmarshalEntry(file []byte) (entry, error) {
	frame, ours := bytes.CutPrefix(file, []byte(magic))
	if !ours {
		if anyMagic.Match(file[:min(len(file), headBytes)]) {
			return entry{}, errOtherFormat
		}
		return entry{}, errDamaged
	}
	block := blocks.Get().(*block)
	defer blocks.Put(block) // Decoding copies all that it keeps.
	plain, err := decompressor().DecodeAll(frame, block[:0])
	if err != nil {
		return entry{}, errDamaged
	}
	e, err := decode[entry](plain)
	if err != nil || e.Content != sha256.Sum256(e.Payload) {
		return entry{}, errDamaged
	}
	return e, nil
}
