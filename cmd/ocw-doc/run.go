package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/ocw-doc/ocw-doc/engine"
)

type runFlags struct {
	engine   *engineFlags
	output   *outputFlags
	diff     *diffFlags
	in       []string
	parallel int
	watch    bool
	dryRun   bool
}

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run RECIPES...",
		Short: "Run recipes and write their records",
		Long: `Run one output recipe and its input recipes, given as files or folders.
Records go to stdout as JSON Lines, or to --out. Each document fails alone,
and the exit status is 1 if any did. A password is taken from OCW_PASSWORD.`,
		Example: `  ocw-doc run examples/agreements
  ocw-doc run examples/agreements --in contracts/ --out records.xlsx
  ocw-doc run recipes/ --in inbox/ --out records.jsonl --append --resume`,
		Args: cobra.MinimumNArgs(1),
	}
	f := &runFlags{engine: addEngineFlags(cmd), output: addOutputFlags(cmd), diff: addDiffFlags(cmd), parallel: 1}
	f.output.addReportFlag(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&f.in, "in", nil, "read this `path` in place of the start points: a file, a folder, a glob or - (repeatable)")
	flags.Var(atLeast(1, &f.parallel), "parallel", "input recipes at once")
	flags.BoolVar(&f.watch, "watch", false, "go on reading files as they arrive or change; with --out it appends and resumes")
	flags.BoolVar(&f.dryRun, "dry-run", false, "show the first record of each input with its scope, and write nothing")
	cmd.MarkFlagsMutuallyExclusive("watch", "dry-run")
	cmd.RunE = f.run
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, paths []string) error {
	console := newConsole(cmd)
	options, err := f.engine.options(cmd, console)
	if err != nil {
		return err
	}
	options.In, options.Parallel, options.Watch = f.in, f.parallel, f.watch
	options.Excerpts = f.output.report != ""
	options.OnFile, options.Isolate = followFiles(console, f.watch), readInChild
	if f.watch && f.output.out != "" && !isDatabase(f.output.out) {
		f.output.append, f.output.resume = true, true
	}
	if _, err := f.output.sink(cmd, console); err != nil { // bad usage comes before bad recipes
		return err
	}
	if err := f.diff.check(cmd, f.output.resume); err != nil {
		return err
	}
	set, err := f.engine.load(paths)
	switch {
	case err != nil:
		return err
	case isChild():
		return serveParent(cmd, set, options)
	case f.dryRun:
		return dryRun(cmd, set, options)
	}
	return f.write(cmd, console, set, options)
}

func (f *runFlags) write(cmd *cobra.Command, console *console, set *engine.Set, options engine.Options) error {
	compare, err := f.diff.apply(cmd, set, &options)
	if err != nil {
		return err
	}
	if err := f.output.keepReceipts(set); err != nil {
		return err
	}
	finish, err := f.output.apply(cmd, console, &options)
	if err != nil {
		return err
	}
	review := f.output.review(cmd, set, &options)
	report, err := engine.Run(cmd.Context(), set, options)
	console.clear()
	err = conclude(cmd, report, errors.Join(err, finish(report.Began())))
	if !report.Began() {
		return err
	}
	return cmp.Or(compare(report), review(report), err)
}

// conclude prints the summary of a run that began, and gives the command's error.
func conclude(cmd *cobra.Command, report *engine.Report, err error) error {
	if err != nil && !report.Began() {
		return err
	}
	printSummary(cmd, report)
	printWritten(cmd, report.Sink)
	if err == nil && report.Failed() {
		return exitStatus(statusFailed)
	}
	return err
}
