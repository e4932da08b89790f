package pipeline

import (
	"crypto/sha256"
	"encoding/hex"
	"reflect"
	"strconv"
)

// A Key is the hash of a stage's recipe.
type Key [sha256.Size]byte

func (k Key) String() string { return hex.EncodeToString(k[:]) }

// A contentHash is the hash of a stage's result, before compression.
type contentHash [sha256.Size]byte

// A recipe is lines of the form "KIND NAME VALUE": the stage's type, its fields, its
// inputs' contents and its code. Comparing two recipes explains a rerun.
type recipe string

func (r recipe) key() Key { return sha256.Sum256([]byte(r)) }

// recipe lists the inputs that are known, so it is complete once the node is ready.
func (n *node) recipe() recipe {
	text := make([]byte, 0, len(n.parameters)+80*len(n.inputs)+len(n.code))
	text = append(text, n.parameters...)
	for i, input := range n.inputs {
		if input.state == done {
			text = strconv.AppendInt(append(text, "input "...), int64(i), 10)
			text = append(hex.AppendEncode(append(text, ' '), input.content[:]), '\n')
		}
	}
	return recipe(append(text, n.code...))
}

// parameterLines returns the type and field lines of a stage whose type passed checkPlain.
func parameterLines(stage reflect.Value) string {
	text := append(make([]byte, 0, 256), "stage type "...)
	text = append(append(text, typeName(stage.Type())...), '\n')
	return string(appendFields(text, "", stage))
}

func appendFields(text []byte, prefix string, v reflect.Value) []byte {
	for i := range v.NumField() {
		field, value := v.Type().Field(i), v.Field(i)
		switch {
		case value.Kind() != reflect.Struct:
			text = append(append(append(append(text, "field "...), prefix...), field.Name...), ' ')
			text = append(appendValue(text, value), '\n')
		case field.Anonymous:
			text = appendFields(text, prefix, value)
		default:
			text = appendFields(text, prefix+field.Name+".", value)
		}
	}
	return text
}

func appendValue(text []byte, v reflect.Value) []byte {
	switch kind := v.Kind(); {
	case v.CanInt():
		return strconv.AppendInt(text, v.Int(), 10)
	case v.CanUint():
		return strconv.AppendUint(text, v.Uint(), 10)
	case v.CanFloat():
		return strconv.AppendFloat(text, v.Float(), 'g', -1, 64)
	case kind == reflect.Bool:
		return strconv.AppendBool(text, v.Bool())
	case kind == reflect.String:
		return strconv.AppendQuote(text, v.String())
	case kind == reflect.Pointer && v.IsNil():
		return append(text, "none"...)
	case kind == reflect.Pointer:
		return appendValue(text, v.Elem())
	case kind == reflect.Struct:
		text = append(text, '{')
		for i := range v.NumField() {
			text = append(append(text, v.Type().Field(i).Name...), ':')
			text = append(appendValue(text, v.Field(i)), ' ')
		}
		return append(text, '}')
	}
	text = append(text, '[')
	for i := range v.Len() {
		if i > 0 {
			text = append(text, ',')
		}
		text = appendValue(text, v.Index(i))
	}
	return append(text, ']')
}
