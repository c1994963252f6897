package browser

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/ocw-doc/ocw-doc/internal/fault"
)

// Find gives the path of a browser: the named one, or else one on the PATH or in a usual place.
func Find(named string) (string, error) {
	if named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", fault.New("", "correct --browser-path or OPENCRAW_CHROMIUM", "%w at %s", ErrNotFound, named)
		}
		return path, nil
	}
	for _, candidate := range usualPlaces() {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fault.New("", "install one (on Debian: apt install chromium), or name it with --browser-path or --browser-cdp-url", "%w", ErrNotFound)
}

func usualPlaces() []string {
	places := []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge", "msedge"}
	switch runtime.GOOS {
	case "darwin":
		for _, root := range []string{"/Applications", filepath.Join(os.Getenv("HOME"), "Applications")} {
			for _, name := range []string{"Google Chrome", "Chromium", "Microsoft Edge"} {
				places = append(places, filepath.Join(root, name+".app", "Contents", "MacOS", name))
			}
		}
	case "windows":
		for _, program := range []string{`Google\Chrome\Application\chrome.exe`, `Chromium\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`} {
			for _, root := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				places = append(places, filepath.Join(os.Getenv(root), program))
			}
		}
	default:
		places = append(places, "/opt/google/chrome/chrome", "/opt/microsoft/msedge/msedge", "/snap/bin/chromium")
	}
	return places
}
