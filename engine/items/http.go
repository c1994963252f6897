package items

import (
	"crypto/subtle"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"github.com/ocw-doc/ocw-doc/engine"
	"github.com/ocw-doc/ocw-doc/internal/limits"
)

// Handler serves an inbox to callers that have the bearer token.
// POST /items runs one item and answers with its result. GET /status tells the [Load].
func Handler(inbox *Inbox, token string) http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /status", func(w http.ResponseWriter, _ *http.Request) { answer(w, http.StatusOK, inbox.Load()) })
	routes.HandleFunc("POST /items", func(w http.ResponseWriter, r *http.Request) { submit(w, r, inbox) })
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		given, _ := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
		if token == "" || subtle.ConstantTimeCompare([]byte(given), []byte(token)) != 1 {
			w.Header().Set("WWW-Authenticate", "Bearer")
			refuse(w, http.StatusUnauthorized, "send the inbox's token, as Authorization: Bearer TOKEN")
			return
		}
		routes.ServeHTTP(w, r)
	})
}

func submit(w http.ResponseWriter, r *http.Request, inbox *Inbox) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limits.ItemBytes.Max))
	if err != nil {
		refuse(w, http.StatusRequestEntityTooLarge, limits.ItemBytes.Exceeded().Error())
		return
	}
	item := Parse(string(body))
	if item.Err != nil {
		refuse(w, http.StatusBadRequest, item.Err.Error())
		return
	}
	result, err := inbox.Submit(r.Context(), *item)
	if err != nil {
		refuse(w, http.StatusServiceUnavailable, err.Error())
		return
	}
	records := []json.RawMessage{}
	for _, record := range result.Records {
		records = append(records, record.Data)
	}
	answer(w, http.StatusOK, struct {
		engine.ItemResult
		Records []json.RawMessage `json:"records"`
	}{result, records})
}

func refuse(w http.ResponseWriter, status int, why string) {
	answer(w, status, map[string]string{"error": why})
}

func answer(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // it fails only when the caller has left
}
