package main

import (
	"cmp"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ocw-doc/ocw-doc/engine"
	"github.com/ocw-doc/ocw-doc/engine/review"
	"github.com/ocw-doc/ocw-doc/engine/sink"
	"github.com/ocw-doc/ocw-doc/engine/sink/outfile"
	"github.com/ocw-doc/ocw-doc/internal/files"
)

// outputFlags are taken by every command that writes records.
type outputFlags struct {
	out     string
	append  bool
	resume  bool
	rejects string
	report  string
}

func addOutputFlags(cmd *cobra.Command) *outputFlags {
	f := &outputFlags{}
	flags := cmd.Flags()
	flags.StringVar(&f.out, "out", "", outUsage(""))
	flags.BoolVar(&f.append, "append", false, "add to the .jsonl of --out")
	flags.BoolVar(&f.resume, "resume", false, "with --append, pass over the records and the unchanged files that are there")
	flags.StringVar(&f.rejects, "rejects", "", "keep each rejected record, with its file and reason, in this JSON Lines `file`")
	return f
}

// addReportFlag is for commands that read a batch of files.
func (f *outputFlags) addReportFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.report, "report", "", "write a page for review to this .html `file`: records, failures, and each value in its place")
}

// review starts the page of review, if one was asked for. The caller calls finish with the run's report.
func (f *outputFlags) review(cmd *cobra.Command, set *engine.Set, options *engine.Options) (finish func(*engine.Report) error) {
	if f.report == "" {
		return func(*engine.Report) error { return nil }
	}
	options.Exclude = append(options.Exclude, f.report)
	page := review.Follow(set, options)
	return func(report *engine.Report) error {
		err := files.Replace(f.report, func(w io.Writer) error { return page.Write(w, report) })
		if err == nil {
			cmd.PrintErrln("review them in", f.report)
		}
		return err
	}
}

// sink gives the sink that the flags name.
func (f *outputFlags) sink(cmd *cobra.Command, console *console) (out sink.Sink, err error) {
	switch {
	case f.resume && !f.append && !isDatabase(f.out):
		return nil, usagef("--resume needs --append")
	case f.append && f.out == "":
		return nil, usagef("--append needs a .jsonl --out")
	case f.rejects != "" && files.URL(f.rejects) == files.URL(f.out):
		return nil, usagef("--rejects and --out name the same file")
	case f.report != "" && (!strings.HasPrefix(strings.ToLower(filepath.Ext(f.report)), ".htm") || files.URL(f.report) == files.URL(f.out)):
		return nil, usagef("--report needs an .html file of its own")
	case f.out == "":
		return sink.NewStream(console.above(cmd.OutOrStdout()), 0), nil
	case f.append && !isDatabase(f.out):
		out, err = engine.Append(f.out)
	default:
		out, err = sinkFor(f.out)
	}
	if err != nil {
		return nil, usageError{err}
	}
	return out, nil
}

// apply sets the sink and the keeper of rejects. The caller calls finish after the run.
func (f *outputFlags) apply(cmd *cobra.Command, console *console, options *engine.Options) (finish func() error, err error) {
	if options.Sink, err = f.sink(cmd, console); err != nil {
		return nil, err
	}
	options.Resume = f.resume
	options.Exclude = append(options.Exclude, f.out, sink.StatePath(f.out), outfile.PartialPath(f.out), f.rejects)
	if f.rejects == "" {
		return func() error { return nil }, nil
	}
	mode := os.O_TRUNC
	if f.append {
		mode = os.O_APPEND
	}
	_ = os.MkdirAll(filepath.Dir(f.rejects), 0o777) // opening the file reports it
	file, err := os.OpenFile(f.rejects, os.O_WRONLY|os.O_CREATE|mode, 0o666)
	if err != nil {
		return nil, files.Explain(f.rejects, err)
	}
	encoder := json.NewEncoder(file)
	encoder.SetEscapeHTML(false)
	var failure error
	options.OnReject = func(reject engine.Reject) { failure = cmp.Or(failure, encoder.Encode(reject)) }
	return func() error { return cmp.Or(failure, file.Close()) }, nil
}
