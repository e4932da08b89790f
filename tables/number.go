package tables

import (
	"math"
	"strconv"
	"strings"
)

// A Number is a float64 that survives JSON: NaN is null there, and an infinity is a string.
type Number float64

// Absent returns the Number that stands for "does not apply".
func Absent() Number { return Number(math.NaN()) }

// Given reports whether n is not Absent.
func (n Number) Given() bool { return !math.IsNaN(float64(n)) }

// String gives six significant digits, which hides the last-bit differences
// between platforms, and nothing at all for an absent number.
func (n Number) String() string {
	if !n.Given() {
		return ""
	}
	return strings.ToLower(strings.TrimPrefix(strconv.FormatFloat(float64(n), 'g', 6, 64), "+"))
}

// MarshalJSON keeps every digit.
func (n Number) MarshalJSON() ([]byte, error) {
	switch {
	case !n.Given():
		return []byte("null"), nil
	case math.IsInf(float64(n), 0):
		return strconv.AppendQuote(nil, n.String()), nil
	}
	return strconv.AppendFloat(nil, float64(n), 'g', -1, 64), nil
}

// UnmarshalJSON reverses MarshalJSON.
func (n *Number) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		*n = Absent()
		return nil
	}
	v, err := strconv.ParseFloat(strings.Trim(string(text), `"`), 64)
	*n = Number(v)
	return err
}
