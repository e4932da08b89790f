package artifact

import "testing"

func TestWrap(t *testing.T) {
	for _, c := range []struct {
		text          string
		indent, width int
		want          string
	}{
		{"τₕ τₚ θ", 0, 5, "τₕ τₚ\nθ"},
		{"one two three four", 2, 9, "  one two\n    three\n    four"},
		{"閾値 閾値", 0, 5, "閾値\n閾値"},
		{"X\u0302 Y\u0302 Z", 0, 3, "X\u0302 Y\u0302\nZ"},
		{"overlong word", 0, 3, "overlong\nword"},
	} {
		if got := wrap(c.text, c.indent, c.width); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
