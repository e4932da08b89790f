package pipeline

import (
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"
)

// abandoned is the age at which an unfinished entry can no longer belong to a live run.
const abandoned = time.Hour

// A Usage counts files.
type Usage struct {
	Files int   `json:"files"`
	Bytes int64 `json:"bytes"`
}

func (u *Usage) add(size int64) { u.Files, u.Bytes = u.Files+1, u.Bytes+size }

// Info describes what a cache holds.
type Info struct {
	Total  Usage            `json:"total"`
	Groups map[string]Usage `json:"groups"` // by label, and by reason for what cannot be used
}

// Info reads every entry.
func (c Cache) Info() (Info, error) {
	info := Info{Groups: map[string]Usage{}}
	err := c.eachFile(func(file cacheFile, stat fs.FileInfo) error {
		e, _, err := readEntry(file.path)
		group := e.Label.Group
		switch {
		case file.unfinished:
			group = "(unfinished)"
		case errors.Is(err, errDamaged) || errors.Is(err, errOtherFormat):
			group = "(" + err.Error() + ")"
		case err != nil:
			return err
		}
		usage := info.Groups[group]
		usage.add(stat.Size())
		info.Total.add(stat.Size())
		info.Groups[group] = usage
		return nil
	})
	return info, err
}

// A Listed entry is known by its key and by the hash of its result.
type Listed struct {
	Key    string `json:"key"`
	Result string `json:"result"`
	Stage  string `json:"stage"`
}

// List returns the usable entries, in order of key.
func (c Cache) List() ([]Listed, error) {
	list := []Listed{}
	err := c.eachFile(func(file cacheFile, _ fs.FileInfo) error {
		e, _, err := readEntry(file.path)
		if file.unfinished || errors.Is(err, errDamaged) || errors.Is(err, errOtherFormat) {
			return nil
		}
		if err == nil {
			list = append(list, Listed{e.Recipe.key().String(), hex.EncodeToString(e.Content[:]), e.Label.String()})
		}
		return err
	})
	return list, err
}

// Prune deletes the entries last used before the given time, or with dryRun only counts them.
// A file must have an entry's name, place and first line to be deleted, and no folder ever is.
func (c Cache) Prune(before time.Time, dryRun bool) (pruned Usage, err error) {
	err = c.eachFile(func(file cacheFile, stat fs.FileInfo) error {
		if !stat.ModTime().Before(before) || file.unfinished && time.Since(stat.ModTime()) < abandoned {
			return nil
		}
		head, err := readHead(file.path)
		if err != nil || head != magic && (!file.unfinished || !strings.HasPrefix(magic, head)) {
			return err
		}
		if !dryRun {
			if err := os.Remove(file.path); err != nil {
				return err
			}
		}
		pruned.add(stat.Size())
		return nil
	})
	return pruned, err
}

// eachFile passes over files that another process removes meanwhile.
func (c Cache) eachFile(visit func(cacheFile, fs.FileInfo) error) error {
	files, err := c.files()
	for i := 0; i < len(files) && err == nil; i++ {
		var stat fs.FileInfo
		if stat, err = os.Lstat(files[i].path); err == nil {
			err = visit(files[i], stat)
		}
		if errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
	}
	return err
}

func readHead(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	head, err := io.ReadAll(io.LimitReader(f, int64(len(magic))))
	return string(head), err
}
