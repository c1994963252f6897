package main

import (
	"slices"

	"github.com/spf13/cobra"
)

// An optionalFlag's value may be left out, so its parser takes a value after a space for an argument.
type optionalFlag struct {
	cmd       *cobra.Command
	kind      string
	otherwise string            // the value when none is given
	isAddress func(string) bool // tells an argument from a value

	set   bool
	value string
	at    int // of the argument that follows it
}

func (f *optionalFlag) add(cmd *cobra.Command, name, usage string) {
	f.cmd = cmd
	cmd.Flags().VarPF(f, name, "", usage).NoOptDefVal = f.otherwise
}

func (f *optionalFlag) String() string { return f.value }
func (f *optionalFlag) Type() string   { return f.kind }

func (f *optionalFlag) Set(text string) error {
	f.set, f.value, f.at = true, text, len(f.cmd.Flags().Args())
	return nil
}

// takeValues gives each flag its value from among the arguments, and returns the rest.
func takeValues(args []string, flags ...*optionalFlag) []string {
	slices.SortFunc(flags, func(a, b *optionalFlag) int { return b.at - a.at })
	for _, f := range flags {
		if f.value == f.otherwise && len(args) > 1 && f.at < len(args) && !f.isAddress(args[f.at]) {
			f.value = args[f.at]
			args = slices.Delete(args, f.at, f.at+1)
		}
	}
	return args
}
