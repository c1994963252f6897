package main

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/ocw-doc/ocw-doc/internal/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"ocw-doc": main})
}

// TestScripts runs testdata/script. In a script $ROOT is the repository; OCW_UPDATE=1 rewrites expected files.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		UpdateScripts:       os.Getenv("OCW_UPDATE") != "",
		Setup: func(env *testscript.Env) error {
			env.Setenv("ROOT", testenv.Root())
			return nil
		},
	})
}
