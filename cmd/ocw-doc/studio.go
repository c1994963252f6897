package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/ocw-doc/ocw-doc/studio"
)

func studioCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "studio [FOLDER]",
		Short:   "Write recipes by clicking on documents and pages, in your browser",
		Example: "  ocw-doc studio contracts/",
		Args:    cobra.MaximumNArgs(1),
	}
	flags := addEngineFlags(cmd)
	for _, name := range []string{"only", "provenance", "trace"} { // the page has these
		_ = cmd.Flags().MarkHidden(name)
	}
	port := cmd.Flags().Int("port", 0, "the `port` to serve on; a free one by default")
	noOpen := cmd.Flags().Bool("no-open", false, "only print the address, and open no browser")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		console := newConsole(cmd)
		options, err := flags.options(cmd, console)
		if err != nil {
			return err
		}
		warn := func(message string) { console.println("warning: " + message) }
		server, err := studio.Start(cmd.Context(), studio.Options{Folder: append(args, ".")[0], Port: *port, Engine: options, Warn: warn})
		if err != nil {
			return err
		}
		fmt.Fprintf(cmd.OutOrStdout(), "Workspace: %s\nStudio:    %s\n", server.Folder(), server.URL())
		console.println("Press Ctrl+C to stop.")
		if !*noOpen && isTerminal(cmd.OutOrStdout()) {
			_ = showInDesktop(server.URL()) // without a desktop, the printed address serves
		}
		<-cmd.Context().Done()
		return server.Close()
	}
	return cmd
}
