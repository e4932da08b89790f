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
		{"overlong word", 0, 3, "overlong\nword"},
	} {
		if got := wrap(c.text, c.indent, c.width); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
