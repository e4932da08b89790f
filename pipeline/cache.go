package pipeline

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"
	"time"

	"phaselab/internal/atomicfile"
)

// A Cache is a folder of entries. Any number of processes, on any number of machines,
// may share one: entries appear by rename and are checked when read, so there is no lock.
type Cache struct{ Dir string }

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
func (c Cache) get(key Key, want recipe, use bool) (entry, error) {
	path := c.path(key, false)
	e, lastUse, err := readEntry(path)
	if errors.Is(err, errOtherFormat) {
		path = c.path(key, true)
		if e, lastUse, err = readEntry(path); errors.Is(err, fs.ErrNotExist) {
			err = errOtherFormat
		}
	}
	if err != nil {
		return entry{}, err
	}
	if e.Recipe != want {
		return entry{}, errDamaged
	}
	if use && time.Since(lastUse) > time.Second {
		c.markUsed(key, path, e)
	}
	return e, nil
}

// markUsed renews an entry's time, or replaces a file that we may not write with a copy. A read-only cache is still a cache.
func (c Cache) markUsed(key Key, path string, e entry) {
	if errors.Is(atomicfile.Touch(path), fs.ErrPermission) {
		_ = c.write(key, e)
	}
}

func (c Cache) put(key Key, e entry) error {
	// Another user may have made the entry's folder, and not yet opened it to us.
	const openingTime = 200 * time.Millisecond
	err := c.write(key, e)
	if errors.Is(err, fs.ErrPermission) {
		time.Sleep(openingTime)
		err = c.write(key, e)
	}
	if errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("cannot save to the cache: %w; choose another --cache, or have the owner share it with: chmod -R g+rwX %s", err, c.Dir)
	}
	if err != nil {
		return fmt.Errorf("cannot save to the cache: %w", err)
	}
	return nil
}

func (c Cache) write(key Key, e entry) error {
	file, err := e.marshal()
	if err != nil {
		return err
	}
	return atomicfile.WriteShared(c.Dir, c.place(key), file)
}

func readEntry(path string) (e entry, lastUse time.Time, err error) {
	// O_NONBLOCK saves four system calls, and a pipe in an entry's place cannot hang us.
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return e, lastUse, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return e, lastUse, err
	}
	// One read of a known size: a warm run is little else.
	size := info.Size()
	if size > maxEntryBytes {
		size = headBytes // Only another format could be so large.
	}
	block := blocks.Get().(*block)
	defer blocks.Put(block)
	file := slices.Grow(block[:0], int(size))[:size]
	if _, err := io.ReadFull(f, file); err != nil {
		return e, lastUse, errDamaged
	}
	e, err = unmarshalEntry(file)
	return e, info.ModTime(), err
}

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
