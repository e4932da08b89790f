package provenance

import (
	"os"

	"github.com/fxamacker/cbor/v2"

	"phaselab/internal/atomicfile"
	"phaselab/pipeline"
)

// A Receipt says that a program made something from certain entries of the cache. Losing one costs only time.
type Receipt struct {
	Edition string // of the program, with its settings
	Code    string // the program's fingerprint, if that follows from Edition
	Subject string // a hash of what it made
	Entries []pipeline.Stamp
}

func (d Dir) receiptPath(name string) string { return d.Path(recordFolder + "/receipts/" + name) }

// Receipt returns that of an output, if the given edition wrote it.
func (d Dir) Receipt(name, edition string) (r Receipt, found bool) {
	data, err := os.ReadFile(d.receiptPath(name))
	if err == nil {
		err = cbor.Unmarshal(data, &r)
	}
	return r, err == nil && r.Edition == edition
}

// SaveReceipt replaces that of an output.
func (d Dir) SaveReceipt(name string, r Receipt) error {
	data, err := cbor.Marshal(r)
	if err != nil {
		return err
	}
	return atomicfile.Replace(d.receiptPath(name), data)
}
