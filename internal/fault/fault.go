// Package fault marks the errors that are the user's to mend: bad usage or input.
package fault

import (
	"errors"
	"fmt"
)

type inputError struct{ error }

func (e inputError) Unwrap() error { return e.error }

// Input formats an error as fmt.Errorf does, and marks it as bad input.
func Input(format string, args ...any) error { return inputError{fmt.Errorf(format, args...)} }

// IsInput reports whether err is, or wraps, bad input.
func IsInput(err error) bool { return errors.As(err, new(inputError)) }
