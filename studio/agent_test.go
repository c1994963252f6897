package studio

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/ocw-doc/ocw-doc/engine"
	"github.com/ocw-doc/ocw-doc/internal/studiolink"
)

func TestStudioIsAnnouncedToItsOwnerUntilItCloses(t *testing.T) {
	s := startOn(t, engine.Options{}, nil)
	announced, _ := filepath.Glob(filepath.Join(os.Getenv("OCW_STUDIO_DIR"), "*"))
	if info, err := os.Stat(announced[0]); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the announcement is %v (%v)", info, err)
	}
	client, err := studiolink.Find(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if status, _ := client.Status(t.Context()); status.Folder != s.Folder() || strings.Contains(status.URL, s.token) {
		t.Errorf("the status is %+v", status)
	}
	if _, err := client.RunSample(t.Context(), studiolink.SampleRequest{RecipeID: "a"}); err == nil || !strings.Contains(err.Error(), "no page is open") {
		t.Errorf("with no page: %v", err)
	}
	_ = s.Close()
	if _, err := os.Stat(announced[0]); err == nil {
		t.Error("the announcement is left behind")
	}
	if _, err := studiolink.Find(t.Context()); !errors.Is(err, studiolink.ErrNotRunning) {
		t.Errorf("after closing: %v", err)
	}
}
