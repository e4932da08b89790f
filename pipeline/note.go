package pipeline

import (
	"crypto/sha256"
	"strconv"
)

// A Note is a value that is kept in the cache under a name, and that unlike a stage's result may be replaced.
// It can be lost at any time, like any entry.
type Note[T any] struct {
	Cache Cache
	Name  string
}

func (n Note[T]) recipe() recipe { return recipe("note name " + strconv.Quote(n.Name) + "\n") }

// Read returns the value, if there is one. With use set, it marks the entry as used now.
func (n Note[T]) Read(use bool) (value T, found bool) {
	e, _, err := n.Cache.get(n.recipe().key(), n.recipe(), use)
	if err == nil {
		value, err = decode[T](e.Payload)
	}
	return value, err == nil
}

// Write replaces the value.
func (n Note[T]) Write(label Label, value T) error {
	payload, err := encoding.Marshal(value)
	if err != nil {
		return err
	}
	_, err = n.Cache.put(n.recipe().key(), entry{label, platform(), n.recipe(), sha256.Sum256(payload), payload, nil})
	return err
}
