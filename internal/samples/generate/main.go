// Command generate writes the example agreements into a folder.
package main

import (
	"log"
	"os"
	"path/filepath"

	"github.com/ocw-doc/ocw-doc/internal/samples"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: generate FOLDER")
	}
	for _, agreement := range samples.Agreements() {
		if err := os.WriteFile(filepath.Join(os.Args[1], agreement.Name+".pdf"), agreement.PDF(), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
