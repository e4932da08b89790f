package function

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"phaselab/internal/fault"
	"phaselab/pipeline/reads"
)

// A Script is the file that defines a function, as it was when it was read.
type Script struct {
	Folder string   // absolute
	Files  []string // within Folder: the file itself, and then the source files that it may load
	Sum    string   // of their names and contents
	Quoted []string // the texts in quotes in them, which may name data files
}

// Read finds the source files that a script may load from its folder. It reads them as text, and runs nothing.
// Where a script computes what to load, every source file beside it counts, and every one in or below a folder that it names.
func Read(path string) (Script, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return Script{}, err
	}
	s := Script{Folder: filepath.Dir(path), Files: []string{filepath.Base(path)}}
	found := mentions{loaded: words{"__init__": true}, quoted: words{}}
	l, _ := languageOf(path)
	for read := 0; read < len(s.Files); {
		for ; read < len(s.Files); read++ {
			text, err := os.ReadFile(filepath.Join(s.Folder, s.Files[read]))
			if err != nil {
				return s, fault.Input("%w", err)
			}
			found.add(l, string(text))
		}
		for _, file := range s.loadable(l, ".", found) {
			if !slices.Contains(s.Files, file) {
				s.Files = append(s.Files, file)
			}
		}
	}
	s.Quoted = slices.Compact(slices.Sorted(slices.Values(found.texts)))
	s.Sum, err = s.hash()
	return s, err
}

// mentions are what some source files say that bears on which others they load.
type mentions struct {
	loaded   words    // in statements that load
	quoted   words    // in any quoted text, which may put a folder on a search path
	texts    []string // the quoted texts themselves
	computed bool     // whether a statement may compute what it loads
}

var (
	word        = regexp.MustCompile(`[\w\pL]+`)
	quotedText  = regexp.MustCompile(`"[^"\n]*"|'[^'\n]*'`)
	commentLine = regexp.MustCompile(`(?m)^[ \t]*#.*$`)
)

func (m *mentions) add(l language, text string) {
	text = commentLine.ReplaceAllString(text, "")
	m.loaded.add(l.loads.FindAllString(text, -1))
	for _, quoted := range quotedText.FindAllString(text, -1) {
		m.texts = append(m.texts, quoted[1:len(quoted)-1])
	}
	m.quoted.add(m.texts)
	m.computed = m.computed || l.loadsAny.MatchString(text)
}

type words map[string]bool

func (w words) add(texts []string) {
	for _, one := range word.FindAllString(strings.Join(texts, " "), -1) {
		w[strings.ToLower(one)] = true // Some file systems ignore case.
	}
}

// spell reports whether the name of a file or folder is made of the words.
func (w words) spell(name string) bool {
	return !slices.ContainsFunc(word.FindAllString(name, -1), func(one string) bool { return !w[strings.ToLower(one)] })
}

// loadable lists the source files in and below one of the script's folders that the mentions may mean.
func (s Script) loadable(l language, folder string, m mentions) (files []string) {
	entries, _ := os.ReadDir(filepath.Join(s.Folder, folder)) // A file, or a folder that cannot be listed, offers nothing.
	for _, entry := range entries {
		name, ending := entry.Name(), filepath.Ext(entry.Name())
		switch path := filepath.Join(folder, name); {
		case slices.Contains(l.startup, path):
			files = append(files, path)
		case strings.HasPrefix(name, "."):
		case slices.Contains(l.endings, strings.ToLower(ending)) && !entry.IsDir():
			if m.computed || m.loaded.spell(strings.TrimSuffix(name, ending)) {
				files = append(files, path)
			}
		case m.loaded.spell(name) || m.quoted.spell(name) || m.computed && folder != "." && entry.IsDir():
			files = append(files, s.loadable(l, path, m)...)
		}
	}
	return files
}

func (s Script) hash() (string, error) {
	all := sha256.New()
	for _, file := range s.Files {
		text, err := os.ReadFile(filepath.Join(s.Folder, file))
		if err != nil {
			return "", fault.Input("%w", err)
		}
		_, _ = fmt.Fprintf(all, "%q %x\n", filepath.ToSlash(file), sha256.Sum256(text))
	}
	return fmt.Sprintf("%x", all.Sum(nil)), nil
}

// stamp joins those of the files.
func (s Script) stamp() string {
	var stamp []byte
	for _, file := range s.Files {
		stamp = fmt.Appendln(stamp, reads.StampOf(filepath.Join(s.Folder, file)))
	}
	return string(stamp)
}

// checkUnedited returns the files' stamp, unless they are no longer as they were read. Known is an earlier stamp that passed.
func (s Script) checkUnedited(known string) (string, error) {
	stamp := s.stamp()
	if stamp == known && known != "" {
		return stamp, nil
	}
	sum, err := s.hash()
	if err == nil && sum != s.Sum {
		err = fmt.Errorf("%s was edited during the run; run again", strings.Join(s.Files, " or "))
	}
	return stamp, err
}
