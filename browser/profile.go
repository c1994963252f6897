package browser

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/ocw-doc/ocw-doc/internal/fault"
	"github.com/ocw-doc/ocw-doc/internal/files"
)

// lockProfile claims a data folder. The system drops the lock of a process that died.
func lockProfile(folder string) (unlock func(), err error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(folder, ".opencraw.lock"))
	switch locked, err := lock.TryLock(); {
	case err != nil:
		return nil, err
	case !locked:
		return nil, fault.New("", "wait for that run to end", "browser profile %q is open in another browser", filepath.Base(folder))
	}
	return func() { _ = lock.Unlock() }, nil
}

// forbidPreconnect keeps the browser of a data folder from opening connections ahead of time.
// It counts those as used, and so would send a form again when one breaks. No flag does this.
func forbidPreconnect(folder string) error {
	const never = 2
	path := filepath.Join(folder, "Default", "Preferences")
	preferences := map[string]json.RawMessage{}
	if saved, err := os.ReadFile(path); err == nil {
		_ = json.Unmarshal(saved, &preferences) // Chromium would start a damaged file afresh too
	}
	network := map[string]any{}
	_ = json.Unmarshal(preferences["net"], &network) // it may be absent
	network["network_prediction_options"] = never
	preferences["net"], _ = json.Marshal(network) // it came from JSON
	return files.Replace(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(preferences) })
}
