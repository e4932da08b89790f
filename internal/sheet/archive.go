package sheet

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"
)

// maxUnpackedBytes bounds all of a workbook's parts together.
const maxUnpackedBytes = 2 * maxBytes

// An archive is a workbook as a zip file of XML parts (ECMA-376). Its exported fields are those of the main part.
type archive struct {
	Tabs       []tab `xml:"sheets>sheet"`
	Properties struct {
		Date1904 bool `xml:"date1904,attr"`
	} `xml:"workbookPr"`
	Calculation struct {
		OnLoad bool `xml:"fullCalcOnLoad,attr"`
	} `xml:"calcPr"`

	files  []*zip.File
	links  []link
	styles []cellKind // what each style makes of a number
}

// A tab is a worksheet or a chart.
type tab struct {
	Name  string `xml:"name,attr"`
	State string `xml:"state,attr"`
	Link  string `xml:"id,attr"`
}

func (t tab) String() string { return t.Name }

func (t tab) isHidden() bool { return t.State == "hidden" || t.State == "veryHidden" }

// A link leads from one part to another.
type link struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

func openArchive(data []byte) (*archive, error) {
	packed, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	var unpacked float64
	for _, file := range packed.File {
		unpacked += float64(file.UncompressedSize64)
	}
	if unpacked > maxUnpackedBytes {
		return nil, fmt.Errorf("too large: the limit is %d MB unpacked", maxUnpackedBytes>>20)
	}
	a := &archive{files: packed.File}
	if err := a.follow(""); err != nil {
		return nil, err
	}
	main := a.partOfType("officeDocument")
	if err := errors.Join(a.decode(main, a), a.follow(main)); err != nil {
		return nil, err
	}
	var styles styleSheet
	if err := a.decode(a.partOfType("styles"), &styles); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	a.styles = styles.kinds()
	return a, nil
}

// follow reads the links of a part, or those of the whole archive for "".
func (a *archive) follow(part string) error {
	var list struct {
		Links []link `xml:"Relationship"`
	}
	folder, name := path.Split(part)
	err := a.decode(folder+"_rels/"+name+".rels", &list)
	a.links = list.Links
	for i, l := range a.links {
		target, absolute := strings.CutPrefix(strings.ReplaceAll(l.Target, `\`, "/"), "/")
		if !absolute {
			target = path.Join(folder, target)
		}
		a.links[i].Target = target
	}
	return err
}

func (a *archive) part(matches func(link) bool) string {
	if i := slices.IndexFunc(a.links, matches); i >= 0 {
		return a.links[i].Target
	}
	return ""
}

func (a *archive) partOfType(name string) string {
	return a.part(func(l link) bool { return path.Base(l.Type) == name })
}

func (a *archive) partOf(t tab) string { return a.part(func(l link) bool { return l.ID == t.Link }) }

// readPart passes a part to read. The reader checks the part's checksum at its end.
func (a *archive) readPart(part string, read func(io.Reader) error) error {
	i := slices.IndexFunc(a.files, func(f *zip.File) bool { return strings.EqualFold(strings.ReplaceAll(f.Name, `\`, "/"), part) })
	if i < 0 {
		return fmt.Errorf("its part %q: %w", part, fs.ErrNotExist)
	}
	r, err := a.files[i].Open()
	if err != nil {
		return err
	}
	defer r.Close()
	return read(r)
}

func (a *archive) decode(part string, into any) error {
	return a.readPart(part, func(r io.Reader) error { return newDecoder(r).Decode(into) })
}

func newDecoder(r io.Reader) *xml.Decoder {
	d := xml.NewDecoder(r)
	d.CharsetReader = charset.NewReaderLabel
	return d
}

// checkStrings makes sure that the table of shared text is whole, and has as many entries as the cells need.
func (a *archive) checkStrings(needed int) error {
	if needed == 0 {
		return nil
	}
	var table struct {
		Entries []struct{} `xml:"si"`
	}
	if err := a.decode(a.partOfType("sharedStrings"), &table); err != nil {
		return damaged("its text", err)
	}
	if len(table.Entries) < needed {
		return damaged("its text", errors.New("some is missing"))
	}
	return nil
}

func damaged(where string, cause error) error {
	return fmt.Errorf("damaged in %s (%w): export it again, or let a spreadsheet program repair it", where, cause)
}

// checkSize refuses a sheet that is plainly too large. It counts closing tags, which is far faster than parsing.
// It may count too few, so the limits are applied again later.
func (a *archive) checkSize(t tab, maxRows int) error {
	return a.readPart(a.partOf(t), func(r io.Reader) error {
		scanner := bufio.NewScanner(r)
		scanner.Buffer(make([]byte, 1<<20), 1<<24)
		scanner.Split(func(data []byte, _ bool) (int, []byte, error) {
			if row, _, found := bytes.Cut(data, []byte("</row>")); found {
				return len(row) + len("</row>"), row, nil
			}
			return 0, nil, nil
		})
		var rows, cells int
		for scanner.Scan() {
			row := scanner.Bytes()
			filled := countFilled(row, "</v>") + countFilled(row, "</t></is>")
			rows, cells = rows+min(filled, 1), cells+filled
			if rows >= maxRows+otherRows {
				return tooManyRows(maxRows)
			}
			if cells > MaxCells {
				return errTooLarge
			}
		}
		return nil // The inspection says where any error of the scanner's lies.
	})
}

// countFilled counts the closing tags that follow some text.
func countFilled(row []byte, closing string) int {
	return bytes.Count(row, []byte(closing)) - bytes.Count(row, []byte(">"+closing))
}
