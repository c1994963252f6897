package studio

import (
	"embed"
	"io/fs"
	"net/http"
	"path"
)

//go:embed ui/dist
var built embed.FS

// assets serves the page. It names the types itself, since Windows takes them from its registry.
func assets() http.Handler {
	root, _ := fs.Sub(built, "ui/dist") // the folder is embedded
	files := http.FileServerFS(root)
	types := map[string]string{".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if kind, known := types[path.Ext(r.URL.Path)]; known {
			w.Header().Set("Content-Type", kind)
		}
		files.ServeHTTP(w, r)
	})
}
