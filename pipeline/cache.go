package pipeline

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"syscall"
	"time"

	"phaselab/internal/atomicfile"
	"phaselab/pipeline/reads"
)

// A Cache is a folder of entries. Any number of processes, on any number of machines,
// may share one: entries appear by rename and are checked when read, so there is no lock.
type Cache struct{ Dir string }

func (c Cache) home() reads.Home { return reads.HomeAt(c.Dir) }

// path returns an entry's usual place. Where another format's entry holds that, ours lies beside it.
func (c Cache) path(key Key, beside bool) string {
	name := key.String()
	if beside {
		name += ".v" + formatVersion
	}
	return filepath.Join(c.Dir, name[:2], name+".entry")
}

// place returns where the entry for key is, or would be written.
func (c Cache) place(key Key) string {
	_, _, err := readEntry(c.path(key, false))
	return c.path(key, errors.Is(err, errOtherFormat))
}

// get returns the entry for a recipe and its key, or the reason for the miss. With use set, it marks the entry as used now.
func (c Cache) get(key Key, want recipe, use bool) (entry, fileHash, error) {
	path := c.path(key, false)
	e, file, err := readEntry(path)
	if errors.Is(err, errOtherFormat) {
		path = c.path(key, true)
		if e, file, err = readEntry(path); errors.Is(err, fs.ErrNotExist) {
			err = errOtherFormat
		}
	}
	if err != nil {
		return entry{}, fileHash{}, err
	}
	if e.Recipe != want {
		return entry{}, fileHash{}, errDamaged
	}
	if use {
		c.markUsed(path, file.lastUse)
	}
	return e, file.hash, nil
}

// markUsed renews an entry's time, or replaces a file that we may not write with a copy. A read-only cache is still a cache.
func (c Cache) markUsed(path string, lastUse time.Time) {
	if time.Since(lastUse) > time.Second && errors.Is(atomicfile.Touch(path), fs.ErrPermission) {
		_, _ = readFile(path, func(file []byte) error { return atomicfile.WriteShared(c.Dir, path, file) })
	}
}

func (c Cache) put(key Key, e entry) (fileHash, error) {
	// Another user may have made the entry's folder, and not yet opened it to us.
	const openingTime = 200 * time.Millisecond
	file, err := e.marshal()
	if err == nil {
		err = atomicfile.WriteShared(c.Dir, c.place(key), file)
	}
	if errors.Is(err, fs.ErrPermission) {
		time.Sleep(openingTime)
		err = atomicfile.WriteShared(c.Dir, c.place(key), file)
	}
	if errors.Is(err, fs.ErrPermission) {
		return fileHash{}, fmt.Errorf("cannot save to the cache: %w; choose another --cache, or have the owner share it with: chmod -R g+rwX %s", err, c.Dir)
	}
	if err != nil {
		return fileHash{}, fmt.Errorf("cannot save to the cache: %w", err)
	}
	return sha256.Sum256(file), nil
}

// A fileHash is the hash of an entry as it lies on disk.
type fileHash [sha256.Size]byte

// A fileState is what is known of an entry's file without decoding it.
type fileState struct {
	hash    fileHash
	lastUse time.Time
}

func readEntry(path string) (e entry, state fileState, err error) {
	state, err = readFile(path, func(file []byte) (err error) {
		e, err = unmarshalEntry(file)
		return err
	})
	return e, state, err
}

// readFile lends an entry's bytes to use, which must not keep them.
func readFile(path string, use func(file []byte) error) (fileState, error) {
	// O_NONBLOCK saves four system calls, and a pipe in an entry's place cannot hang us.
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return fileState{}, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return fileState{}, err
	}
	// One read of a known size: a warm run is little else.
	size := info.Size()
	if size > maxEntryBytes {
		size = headBytes // Only another format could be so large.
	}
	buffer := fileBuffers.Get().(*[]byte)
	defer fileBuffers.Put(buffer)
	*buffer = slices.Grow((*buffer)[:0], int(size))[:size]
	if _, err := io.ReadFull(f, *buffer); err != nil {
		return fileState{}, errDamaged
	}
	return fileState{sha256.Sum256(*buffer), info.ModTime()}, use(*buffer)
}

var fileBuffers = sync.Pool{New: func() any { return new([]byte) }}

var entryName = regexp.MustCompile(`^([0-9a-f]{2})[0-9a-f]{62}(\.v[0-9]+)?\.entry(` + regexp.QuoteMeta(atomicfile.TempMark) + `[A-Z2-7]+)?$`)

// A cacheFile is a file named and placed as an entry, or an unfinished one, would be.
type cacheFile struct {
	path       string
	unfinished bool
}

func (c Cache) files() ([]cacheFile, error) {
	folders, err := os.ReadDir(c.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var files []cacheFile
	for _, folder := range folders {
		if !folder.IsDir() || len(folder.Name()) != 2 {
			continue
		}
		names, err := os.ReadDir(filepath.Join(c.Dir, folder.Name()))
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if m := entryName.FindStringSubmatch(name.Name()); m != nil && m[1] == folder.Name() && name.Type().IsRegular() {
				files = append(files, cacheFile{filepath.Join(c.Dir, folder.Name(), name.Name()), m[3] != ""})
			}
		}
	}
	return files, nil
}
