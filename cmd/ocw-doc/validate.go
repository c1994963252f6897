package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ocw-doc/ocw-doc/engine"
)

func validateCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "validate RECIPES...",
		Short:   "Check recipes without running them",
		Example: "  ocw-doc validate examples/agreements",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			set, err := engine.Load(paths...)
			if err != nil {
				return err
			}
			for _, warning := range set.Warnings {
				cmd.PrintErrln("warning:", warning)
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "ok: %s <- %s\n", set.Output.ID, strings.Join(set.IDs(), ", "))
			return err
		},
	}
}
