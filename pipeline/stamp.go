package pipeline

import "sync/atomic"

// A Stamp names an entry that was found sound, and holds the hash of its file.
// While the file has that hash, it need not be decoded to be trusted.
type Stamp struct {
	_    struct{} `cbor:",toarray"`
	Key  Key
	File fileHash
}

// StampsBehind lists the entries of finished nodes, and of all that they rest on.
func StampsBehind(nodes []Handle) []Stamp {
	var stamps []Stamp
	for _, n := range behind(nodes) {
		if n.advance == nil {
			stamps = append(stamps, Stamp{Key: n.key, File: n.file})
		}
	}
	return stamps
}

// Confirm reports whether every byte of the entries is as it was. It marks them as used.
func (r *Runner) Confirm(stamps []Stamp) bool {
	var changed atomic.Bool
	r.inParallel(len(stamps), func(i int) {
		if changed.Load() {
			return
		}
		path := r.Cache.path(stamps[i].Key, false)
		if file, err := readFile(path, func([]byte) error { return nil }); err == nil && file.hash == stamps[i].File {
			r.Cache.markUsed(path, file.lastUse)
		} else {
			changed.Store(true)
		}
	})
	return !changed.Load()
}
