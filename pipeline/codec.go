package pipeline

import "github.com/fxamacker/cbor/v2"

// Results are stored as CBOR: unlike JSON it holds infinities, and unlike gob its
// bytes depend on the value alone, which a content hash needs.
var (
	encoding = must(cbor.EncOptions{Sort: cbor.SortCoreDeterministic, NilContainers: cbor.NilContainerAsEmpty}.EncMode())
	decoding = must(cbor.DecOptions{MaxArrayElements: maxEntryBytes, UTF8: cbor.UTF8DecodeInvalid}.DecMode())
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func decode[T any](payload []byte) (T, error) {
	var value T
	err := decoding.Unmarshal(payload, &value)
	return value, err
}

// A product is an encoded result.
type product struct {
	payload []byte
	units   int
}

func encode[S, T any](stage S, result T) (product, error) {
	payload, err := encoding.Marshal(result)
	return product{payload, countUnits(stage, result)}, err
}

func countUnits[S, T any](stage S, result T) int {
	if counted, ok := any(stage).(Counted); ok {
		return counted.Units()
	}
	if counted, ok := any(result).(Counted); ok {
		return counted.Units()
	}
	return 0
}

func decodeAll[T any](nodes []*node) ([]T, error) {
	values := make([]T, len(nodes))
	for i, n := range nodes {
		var err error
		if values[i], err = decode[T](n.payload); err != nil {
			return nil, err
		}
	}
	return values, nil
}
