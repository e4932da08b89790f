package sheet

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// A cellKind is how a workbook stores a cell, and for a number how it shows it.
type cellKind uint8

const (
	textCell cellKind = iota
	numberCell
	dateCell // shown with its year
	timeCell // a time of day, a duration, or a date shown without its year
)

// An inspection is what a worksheet's XML says beyond its values.
type inspection struct {
	rows          map[int]rowFacts // by line
	hiddenColumns [][2]int         // first and last, from 1
	strings       int              // how many shared strings its cells need
	uncalculated  []string         // in each row that has one, the first formula with no stored value
}

type rowFacts struct {
	hidden, uncalculated bool
	kinds                []cellKind // up to the last cell with a value
}

// An inspector follows a worksheet's tokens.
type inspector struct {
	inspection
	styles []cellKind

	line, column, cells int
	row                 rowFacts
	cell                cellFacts
	inValue             bool

	firstFormula string // its cell's name
	calculated   bool   // whether some formula's value is not 0
}

type cellFacts struct {
	storedAs          string
	style             int
	value             []byte
	formula, hasValue bool
}

// inspect reads up to limit rows, and refuses those that excelize would misread.
func (a *archive) inspect(t tab, limit int) (inspection, error) {
	in := inspector{inspection: inspection{rows: map[int]rowFacts{}}, styles: a.styles}
	err := a.readPart(a.partOf(t), func(r io.Reader) error {
		for decoder := newDecoder(r); len(in.rows) < limit; {
			token, err := decoder.Token()
			if errors.Is(err, io.EOF) {
				return nil
			}
			if err != nil {
				return in.damaged(err)
			}
			if err := in.see(token); err != nil {
				return err
			}
		}
		return nil
	})
	// Programs that cannot calculate store 0 for every formula, and ask for a calculation on loading.
	if a.Calculation.OnLoad && in.firstFormula != "" && !in.calculated {
		in.uncalculated = append(in.uncalculated, in.firstFormula)
	}
	return in.inspection, err
}

func (in *inspector) damaged(cause error) error {
	return damaged("row "+strconv.Itoa(max(in.line, 1)), cause)
}

func (in *inspector) see(token xml.Token) error {
	switch token := token.(type) {
	case xml.StartElement:
		return in.start(token)
	case xml.CharData:
		if in.inValue {
			in.cell.value = append(in.cell.value, token...)
		}
	case xml.EndElement:
		in.inValue = false
		if token.Name.Local == "c" {
			return in.endCell()
		}
		if token.Name.Local == "row" && in.row.kinds != nil {
			in.rows[in.line] = in.row
		}
	}
	return nil
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func isHidden(element xml.StartElement) bool {
	return slices.Contains([]string{"1", "true"}, attribute(element, "hidden"))
}

func (in *inspector) start(element xml.StartElement) error {
	switch element.Name.Local {
	case "row":
		return in.startRow(element)
	case "c":
		return in.startCell(element)
	case "f":
		in.cell.formula = true
	case "v", "t":
		in.cell.hasValue, in.inValue = true, true
	case "col":
		first, errFirst := strconv.Atoi(attribute(element, "min"))
		last, errLast := strconv.Atoi(attribute(element, "max"))
		if isHidden(element) && errFirst == nil && errLast == nil {
			in.hiddenColumns = append(in.hiddenColumns, [2]int{first, last})
		}
	}
	return nil
}

func (in *inspector) startRow(element xml.StartElement) error {
	line, err := strconv.Atoi(cmp.Or(attribute(element, "r"), strconv.Itoa(in.line+1)))
	if err != nil || line <= in.line {
		return in.damaged(errors.New("the next row is out of order"))
	}
	in.line, in.column, in.row = line, 0, rowFacts{hidden: isHidden(element)}
	return nil
}

func (in *inspector) startCell(element xml.StartElement) error {
	column := in.column + 1
	if name := attribute(element, "r"); name != "" {
		var err error
		column, _, err = excelize.CellNameToCoordinates(name)
		if err != nil || column <= in.column {
			return in.damaged(fmt.Errorf("cell %q is out of order", name))
		}
	}
	style, err := strconv.Atoi(cmp.Or(attribute(element, "s"), "0"))
	if err != nil {
		return in.damaged(errors.New("a cell's style is not a number"))
	}
	in.column, in.cell = column, cellFacts{storedAs: cmp.Or(attribute(element, "t"), "n"), style: style, value: in.cell.value[:0]}
	return nil
}

func (in *inspector) endCell() error {
	c := in.cell
	if c.formula {
		name, _ := excelize.CoordinatesToCellName(in.column, in.line) // It is only for a message.
		emptyText := c.hasValue && c.storedAs == "str"
		if len(c.value) == 0 && !emptyText && !in.row.uncalculated {
			in.row.uncalculated, in.uncalculated = true, append(in.uncalculated, name)
		}
		in.firstFormula, in.calculated = cmp.Or(in.firstFormula, name), in.calculated || string(c.value) != "0"
	} else if len(c.value) == 0 {
		return nil
	}
	kind := textCell
	switch {
	case c.storedAs == "s":
		index, err := strconv.ParseUint(strings.TrimSpace(string(c.value)), 10, 31)
		if err != nil {
			return in.damaged(errors.New("a cell's text is missing"))
		}
		in.strings = max(in.strings, int(index)+1)
	case c.storedAs == "n" && 0 <= c.style && c.style < len(in.styles):
		kind = in.styles[c.style]
	case c.storedAs == "n":
		kind = numberCell
	}
	blanks := in.column - 1 - len(in.row.kinds)
	in.cells += blanks + 1
	if in.cells > MaxCells {
		return errTooLarge
	}
	in.row.kinds = append(append(in.row.kinds, make([]cellKind, max(blanks, 0))...), kind)
	return nil
}

func (in inspection) eachCell(rows []Row, visit func(cell *string, kind cellKind)) {
	for _, row := range rows {
		kinds := in.rows[row.Line].kinds
		for j := range min(len(row.Cells), len(kinds)) {
			visit(&row.Cells[j], kinds[j])
		}
	}
}

// notes tells of the data that the sheet's author may not have seen.
func (in inspection) notes(s *Sheet) (notes []string) {
	var lines, columns []string
	for _, row := range s.Rows {
		if in.rows[row.Line].hidden {
			lines = append(lines, strconv.Itoa(row.Line))
		}
	}
	if len(in.hiddenColumns) > 0 {
		for _, j := range filled(s.Rows) {
			if slices.ContainsFunc(in.hiddenColumns, func(span [2]int) bool { return span[0] <= j+1 && j+1 <= span[1] }) {
				name, _ := excelize.ColumnNumberToName(j + 1) // It came from a cell's name.
				columns = append(columns, name)
			}
		}
	}
	note := func(what, unit string, places []string) {
		if len(places) == 1 {
			notes = append(notes, fmt.Sprintf("1 %s %s is read too: %s %s", what, unit, unit, places[0]))
		} else if len(places) > 1 {
			notes = append(notes, fmt.Sprintf("%d %s %ss are read too, from %s %s", len(places), what, unit, unit, places[0]))
		}
	}
	note("hidden or filtered", "row", lines)
	note("hidden", "column", columns)
	return notes
}
