package outdir

import (
	"maps"
	"os"
	"strings"
	"testing"
)

func put(t *testing.T, d Dir, name, text string) {
	t.Helper()
	if err := os.WriteFile(d.Path(name), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func requireContents(t *testing.T, d Dir, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	entries, _ := os.ReadDir(string(d))
	for _, entry := range entries {
		text, _ := os.ReadFile(d.Path(entry.Name()))
		got[entry.Name()] = string(text)
	}
	if !maps.Equal(got, want) {
		t.Fatalf("the folder holds %q, want %q", got, want)
	}
}

func TestWriteLosesOnlyItsOwnContent(t *testing.T) {
	d := Dir(t.TempDir())
	first := []File{{"kept", []byte("1")}, {"edited", []byte("1")}, {"dropped", []byte("1")}, {"both", []byte("1")}}
	if _, err := d.Write(first, nil); err != nil || d.Verify(ManifestOf(first)) != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"edited", "both", "foreign"} {
		put(t, d, name, "mine")
	}
	if d.Verify(ManifestOf(first)) == nil {
		t.Error("Verify missed an edit")
	}
	notes, err := d.Write([]File{{"kept", []byte("2")}, {"edited", []byte("2")}, {"foreign", []byte("2")}}, ManifestOf(first))
	if err != nil || len(notes) != 3 {
		t.Fatal(notes, err)
	}
	mark := editedMark + Hash([]byte("mine"))[:8]
	requireContents(t, d, map[string]string{"kept": "2", "edited": "2", "foreign": "2", "edited" + mark: "mine", "both" + mark: "mine", "foreign" + mark: "mine"})
}

func TestSharedFolderReadsItsListAndRefusesOthersFiles(t *testing.T) {
	d := Dir(t.TempDir())
	folder := Shared{Dir: d, Command: "demo", Names: []string{"a", "b"}}
	put(t, d, "a", "1")
	put(t, d, "other", "1")
	if err := folder.Check(); err == nil || !strings.Contains(err.Error(), "in the way") {
		t.Errorf("an unlisted file: %v", err)
	}
	put(t, d, ".phaselab-demo", Hash([]byte("1"))+"  a\n"+Hash([]byte("1"))+"  other\n")
	reading := folder
	reading.Inputs = []string{d.Path("a")}
	if err := reading.Check(); err == nil || !strings.Contains(err.Error(), "is an input") {
		t.Errorf("an input: %v", err)
	}
	if notes, err := folder.Replace([]File{{"b", []byte("2")}}); err != nil || len(notes) > 0 {
		t.Fatal(notes, err)
	}
	requireContents(t, d, map[string]string{"b": "2", "other": "1", ".phaselab-demo": Hash([]byte("2")) + "  b\n"})
}
