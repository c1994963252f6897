package files

import (
	"os"

	"github.com/ocw-doc/ocw-doc/internal/fault"
)

// CheckApart refuses an output that is one of the inputs, by whatever path or link.
// Paths that name no regular file are passed over.
func CheckApart(inputs, outputs []string) error {
	for _, output := range outputs {
		written, err := os.Stat(output)
		if err != nil || !written.Mode().IsRegular() {
			continue
		}
		for _, input := range inputs {
			if read, err := os.Stat(input); err == nil && os.SameFile(read, written) {
				return fault.InFile(output, fault.New("", "write to another file", "it is both an input and an output"))
			}
		}
	}
	return nil
}
