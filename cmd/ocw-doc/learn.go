package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/ocw-doc/ocw-doc/engine/learn"
)

func learnCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "learn EXAMPLES --out DIR",
		Short: "Write a pair of recipes from a table of examples",
		Long: `Write a pair of recipes from a CSV file or a workbook of examples, with no model.
The table has a column "file", relative to the table, and a column for each field. Three rows are a good start.
A blank cell means that the document has no such value. No file is ever replaced.`,
		Example: `  ocw-doc learn examples.csv --out recipes/invoices
  ocw-doc run recipes/invoices --in invoices/`,
		Args: cobra.ExactArgs(1),
	}
	var options learn.Options
	flags := cmd.Flags()
	flags.StringVar(&options.Folder, "out", "", "the `folder` to write the recipes into")
	flags.StringVar(&options.Name, "name", "", "the `name` of the recipes (default: the folder's)")
	flags.StringArrayVar(&options.Others, "in", nil, "more documents of the kind at this `path`, to try the steps on (repeatable)")
	flags.StringVar(&options.Locale, "locale", "", "the `locale` that settles ambiguous numbers and dates, such as de-DE")
	documents := addDocumentFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if options.Folder == "" {
			return usagef("--out must name the folder to write the recipes into")
		}
		options.Documents = documents.options(cmd)
		result, err := learn.Learn(cmd.Context(), args[0], options)
		if err != nil {
			return err
		}
		for _, warning := range result.Warnings {
			cmd.PrintErrln("warning:", warning)
		}
		for _, field := range result.Fields {
			printLearnt(cmd.OutOrStdout(), field, result.Files)
		}
		if err := result.Save(); err != nil {
			return err
		}
		cmd.PrintErrf("%d of %d fields learnt, and written to %s and %s\n", result.Learnt(), len(result.Fields), result.InputPath, result.OutputPath)
		return nil
	}
	return cmd
}

func printLearnt(w io.Writer, field learn.Field, files []string) {
	if len(field.Ties) == 0 {
		fmt.Fprintf(w, "%s: not learnt: %s\n", field.Name, field.Why)
		return
	}
	fmt.Fprintf(w, "%s (%s): %s\n", field.Name, field.Type, field.Sentence())
	if only := field.Ties[0]; len(field.Ties) == 1 && only.Tried > 0 {
		fmt.Fprintf(w, "  found in %d of %d other documents\n", only.Found, only.Tried)
	}
	for _, example := range field.Missed {
		fmt.Fprintf(w, "  note: it gives nothing in %s\n", files[example])
	}
	for _, note := range field.Notes {
		fmt.Fprintf(w, "  note: %s\n", note)
	}
}
