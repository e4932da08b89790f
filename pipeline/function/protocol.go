package function

import (
	"bufio"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unsafe"

	"phaselab/internal/fault"
	"phaselab/internal/numeric/matrix"
	"phaselab/pipeline/reads"
)

// A call is written to a file, which takes a matrix faster than a pipe does, and announced by one byte on the worker's standard input.
// It is binary, in the machine's byte order. It starts with two int32s, the seed and the number of arguments. Each argument is five
// int32s (its kind, rows, columns, and the bytes of its name and of its text), the name, the text, and rows × columns float64s by column.
//
// A reply is one line among whatever the function prints: a mark that the worker was given, a word, and then items, each after a tab.
// The word is "ready", "error" with a message, or "answer" with items of the form number or name=number.
//
// Before a worker touches a path in a new way, it sends a report: a line like a reply, whose word is "file". Its items are a word
// that watch.go knows, and the absolute path in hexadecimal.

// A Kind is the type that an argument has in the function. The workers know them by number.
type Kind int32

// The kinds.
const (
	Whole Kind = iota
	Real
	Truth
	Text
	Wholes
	Reals
	matrixKind
)

// An Argument is passed by name or, if it has none, by position.
type Argument struct {
	Name    string
	Kind    Kind
	Text    string
	Numbers []float64
	Columns int // of a matrix, whose Numbers run down each in turn
}

// Matrix is an argument by position. Its columns must be next to each other in memory.
func Matrix(m matrix.Dense) Argument {
	return Argument{Kind: matrixKind, Numbers: m.Data[:m.Rows*m.Cols], Columns: m.Cols}
}

// writeCall overwrites the last call. A large matrix passes the writer's buffer by, and is not copied.
func writeCall(file io.WriterAt, seed int32, arguments []Argument) error {
	w := bufio.NewWriter(io.NewOffsetWriter(file, 0)) // It keeps the first error for Flush.
	_ = binary.Write(w, binary.NativeEndian, []int32{seed, int32(len(arguments))})
	for _, a := range arguments {
		columns := max(a.Columns, 1)
		_ = binary.Write(w, binary.NativeEndian, []int32{int32(a.Kind), int32(len(a.Numbers) / columns), int32(columns), int32(len(a.Name)), int32(len(a.Text))})
		_, _ = w.WriteString(a.Name + a.Text)
		_, _ = w.Write(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(a.Numbers))), 8*len(a.Numbers)))
	}
	return w.Flush()
}

// An Answer is what a call returned: one number, a vector of them, or fields, which have Names.
type Answer struct {
	Names   []string
	Numbers []float64
}

// readReport returns the word and the path of a line that is a report.
func readReport(line string) (word, path string, isReport bool) {
	items, isReport := strings.CutPrefix(line, "file\t")
	word, digits, _ := strings.Cut(items, "\t")
	bytes, err := hex.DecodeString(digits)
	if err != nil { // Another process has printed into the line.
		return string(reads.Unseen), "garbles its reports", isReport
	}
	return word, string(bytes), isReport
}

func readReply(reply string) (Answer, error) {
	var a Answer
	items := strings.Split(reply, "\t")
	if items[0] == "error" {
		return a, fault.Input("%s", strings.Join(items[1:], " "))
	}
	for _, item := range items[1:] {
		name, digits, named := cutLast(item, "=")
		if digits == "NA" {
			digits = "NaN"
		}
		number, err := strconv.ParseFloat(digits, 64)
		if err != nil {
			return a, fmt.Errorf("its answer is garbled: %w", err)
		}
		if a.Numbers = append(a.Numbers, number); named {
			a.Names = append(a.Names, name)
		}
	}
	return a, nil
}

// Rows reads an answer that picks one of so many rows for each of them, and counts them from 0 whatever the language.
func (f Function) Rows(a Answer, count int) ([]int, error) {
	if len(a.Numbers) != count {
		return nil, fault.Input("%s returned %s; it must return a vector of %d row numbers", f, a.shape(), count)
	}
	l, _ := languageOf(f.File)
	rows, last := make([]int, count), l.firstRow+count-1
	for i, row := range a.Numbers {
		if row != math.Trunc(row) || row < float64(l.firstRow) || row > float64(last) {
			return nil, fault.Input("%s returned %v among its rows, which are the whole numbers from %d to %d", f, row, l.firstRow, last)
		}
		rows[i] = int(row) - l.firstRow
	}
	return rows, nil
}

func (a Answer) shape() string {
	if len(a.Numbers) == 1 {
		return "one number"
	}
	return fmt.Sprintf("%d numbers", len(a.Numbers))
}
