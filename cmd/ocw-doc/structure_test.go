package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/ocw-doc/ocw-doc/internal/testenv"
)

const module = "github.com/ocw-doc/ocw-doc/"

// layers lists the top folders from the top down. Those on one line may not import one another.
var layers = [][]string{{"cmd", "examples"}, {"studio"}, {"engine"}, {"browser"}, {"document"}, {"pdf", "sheet", "slides", "word", "markup"}, {"layout"}, {"internal"}}

func goList(t *testing.T, args ...string) []string {
	cmd := exec.Command("go", append([]string{"list"}, args...)...)
	cmd.Dir = testenv.Root()
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

func layerOf(path string) (folder string, depth int) {
	folder, _, _ = strings.Cut(strings.TrimPrefix(path, module), "/")
	return folder, slices.IndexFunc(layers, func(line []string) bool { return slices.Contains(line, folder) })
}

func TestImportsPointDown(t *testing.T) {
	for _, line := range goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...") {
		paths := strings.Fields(line)
		from, depth := layerOf(paths[0])
		for _, path := range paths[1:] {
			to, toDepth := layerOf(path)
			// What several readers share builds the model, so it stands just above layout.
			sharedByReaders := from == "internal" && to == "layout"
			if strings.HasPrefix(path, module) && to != from && to != "docs" && toDepth <= depth && !sharedByReaders {
				t.Errorf("%s imports %s", paths[0], path)
			}
		}
	}
}

func TestTheLibraryLinksNoVendorsDriver(t *testing.T) {
	for _, dependency := range goList(t, "-deps", "./engine", "./document") {
		for _, vendor := range []string{"nats-io", "jackc", "mongodb", "redis", "sqlite", "parquet", "openai", "modelcontextprotocol"} {
			if strings.Contains(dependency, vendor) {
				t.Errorf("importing the library pulls in %s", dependency)
			}
		}
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for _, command := range newRoot().Commands() {
		if command.Example == "" || command.Short == "" {
			t.Errorf("%s lacks an example or a summary", command.Name())
		}
	}
}
