package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ocw-doc/ocw-doc/engine"
	"github.com/ocw-doc/ocw-doc/internal/fault"
)

// childVariable turns a run into the reader of the one file that it names.
const childVariable = "OCW_ISOLATED_FILE"

func isChild() bool { return os.Getenv(childVariable) != "" }

// readInChild runs this same command again for one file, so that the file can take only that process down.
func readInChild(ctx context.Context, file engine.File) (*engine.FileResult, error) {
	return askChild(ctx, file, nil)
}

// askChild is readInChild with a request, which may be nil, on the child's stdin.
func askChild(ctx context.Context, file engine.File, request io.Reader) (*engine.FileResult, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	described, err := json.Marshal(file)
	if err != nil {
		return nil, err
	}
	child := exec.CommandContext(ctx, program, os.Args[1:]...)
	var said bytes.Buffer
	child.Env, child.Stderr = append(os.Environ(), childVariable+"="+string(described)), &said
	child.Stdin = request
	out, err := child.StdoutPipe()
	if err == nil {
		err = child.Start()
	}
	if err != nil {
		return nil, err
	}
	result, decodeErr := engine.DecodeFileResult(out)
	_, _ = io.Copy(io.Discard, out) // Wait needs the pipe read to its end
	if err = child.Wait(); decodeErr == nil {
		return result, nil
	}
	cause, _, _ := strings.Cut(strings.TrimSpace(said.String()), "\n")
	return engine.FailedFile(file, fault.New("", "split the file or save it again, and report this as a bug",
		"reading it took the process down (%v) %s", err, cause)), nil
}

func serveParent(cmd *cobra.Command, set *engine.Set, options engine.Options) error {
	var file engine.File
	if err := json.Unmarshal([]byte(os.Getenv(childVariable)), &file); err != nil {
		return err
	}
	reader, err := engine.NewFileReader(set, options)
	if err != nil {
		return err
	}
	defer reader.Close()
	result := reader.Read(cmd.Context(), file)
	defer result.Close()
	return result.Encode(cmd.OutOrStdout())
}
