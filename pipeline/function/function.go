// Package function calls a user's Python and R functions, in interpreters that stay open between calls.
//
// An interpreter runs worker.py or worker.R. protocol.go describes what passes between them and this package.
package function

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"phaselab/internal/fault"
)

// A Function is plain data, and so can be a field of a stage. It does not say where its folder is,
// so moving that reruns nothing: a [Pool] knows.
type Function struct {
	File, Name string
	// Source is a hash of all that is known to decide its answers.
	Source string
}

func (f Function) String() string { return f.File + ":" + f.Name }

// Call calls the function in the context's pool, after seeding its language's global generators.
func (f Function) Call(ctx context.Context, seed int32, arguments ...Argument) (Answer, error) {
	pool, ok := ctx.Value(poolKey{}).(*Pool)
	if !ok {
		return Answer{}, errors.New("this command runs no function")
	}
	return pool.call(ctx, f, seed, arguments)
}

// GuessedSeconds stands in for the time of one call, which nothing tells beforehand.
const GuessedSeconds = 0.005

// Split reads a reference such as "mine.py:estimate".
func Split(reference string) (path, name string, err error) {
	path, name, _ = cutLast(reference, ":")
	if _, known := languageOf(path); !known || name == "" {
		return "", "", fault.Input(`it must name a .py or .R file and a function in it, as in "mine.py:estimate"`)
	}
	return filepath.FromSlash(path), name, nil
}

func cutLast(text, separator string) (before, after string, found bool) {
	i := strings.LastIndex(text, separator)
	if i < 0 {
		return "", text, false
	}
	return text[:i], text[i+len(separator):], true
}
