package studio

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/ocw-doc/ocw-doc/engine"
)

func TestStepsWriteOnlyInsideTheFolder(t *testing.T) {
	s, outside := startOn(t, engine.Options{}, map[string][]byte{"kept.png": nil}), t.TempDir()
	for link, target := range map[string]string{filepath.Join(s.Folder(), "away"): outside, filepath.Join(outside, "back.png"): filepath.Join(s.Folder(), "kept.png")} {
		if err := os.Symlink(target, link); err != nil {
			t.Fatal(err)
		}
	}
	for path, allowed := range map[string]bool{
		s.Folder() + "/new/page.png":     true,
		s.Folder() + "/away/page.png":    false,
		s.Folder() + "/away/../page.png": false,
		outside + "/back.png":            false,
	} {
		if err := s.mayWrite(path); (err == nil) != allowed {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestATypedFolderMayStartFromHome(t *testing.T) {
	s := startOn(t, engine.Options{}, nil)
	folder := s.Folder()
	for _, name := range []string{"HOME", "USERPROFILE"} {
		t.Setenv(name, filepath.Dir(folder))
	}
	if got := must[workspaceState](s, "folder/open", pathRequest{"~/" + filepath.Base(folder)}).Folder; got != folder {
		t.Errorf("%s was opened, not %s", got, folder)
	}
}
