package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/ocw-doc/ocw-doc/engine/crawl"
)

// crawlToDatabase crawls into a local file, which can be resumed, and then writes that to the database.
// It leaves in output a name for the database that has no password.
func crawlToDatabase(cmd *cobra.Command, options crawl.Options, output *crawl.Output) (crawl.Report, error) {
	out, err := databaseFor(output.File)
	if err != nil {
		return crawl.Report{}, err
	}
	output.File = out.Location()
	name := fmt.Sprintf("crawl-%.6x.jsonl", sha256.Sum256(fmt.Append(nil, out.Location(), options.Start)))
	local := crawl.Output{File: filepath.Join(".ocw-doc", name), Resume: output.Resume}
	if err := os.MkdirAll(filepath.Dir(local.File), 0o777); err != nil {
		return crawl.Report{}, err
	}
	report, err := crawl.RunTo(cmd.Context(), options, local)
	if err != nil {
		return report, err
	}
	result, err := crawl.ExportTo(local.File, out)
	if err != nil {
		return report, fmt.Errorf("%w; the records are in %s", err, local.File)
	}
	if output.File = result.Location; output.Resume {
		return report, nil // a crawl that stopped at its page limit goes on in that file
	}
	return report, os.Remove(local.File)
}
