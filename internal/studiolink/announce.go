// Package studiolink lets another program drive the Studio that the user has open.
//
// A running Studio calls [Announce], which leaves its address and token in a file that only its
// owner can read. [Find] gives a [Client] for the newest Studio that still answers.
// Each operation happens in the open page, where the user sees it.
package studiolink

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// TokenHeader carries the token of a request.
const TokenHeader = "X-Ocw-Token"

const announcementVersion = 1

// ErrNotRunning is the error of [Find] when no Studio answers.
var ErrNotRunning = errors.New("no Studio is running; start one with: ocw-doc studio FOLDER")

type announcement struct {
	Version int       `json:"version"`
	Address string    `json:"address"`
	Token   string    `json:"token"`
	Started time.Time `json:"started"`
}

// folder is OCW_STUDIO_DIR, or .ocw-doc/studio in the user's home.
func folder() (string, error) {
	if named := os.Getenv("OCW_STUDIO_DIR"); named != "" {
		return named, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".ocw-doc", "studio"), err
}

// Announce tells of a Studio at an address such as http://127.0.0.1:4000, until withdraw is called.
func Announce(address, token string) (withdraw func(), err error) {
	dir, err := folder()
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return nil, err
	}
	file, err := os.CreateTemp(dir, fmt.Sprintf("%d-*.json", os.Getpid())) // readable by its owner only
	if err != nil {
		return nil, err
	}
	withdraw = func() { _ = os.Remove(file.Name()) }
	err = json.NewEncoder(file).Encode(announcement{announcementVersion, address, token, time.Now()})
	if err = errors.Join(err, file.Close()); err != nil {
		withdraw()
		return nil, err
	}
	return withdraw, nil
}

// Find gives a client for the newest Studio that answers, or [ErrNotRunning].
func Find(ctx context.Context) (*Client, error) {
	for _, a := range announcements() {
		client := &Client{address: a.Address, token: a.Token}
		brief, cancel := context.WithTimeout(ctx, 10*time.Second)
		_, err := client.Status(brief)
		cancel()
		if err == nil {
			return client, nil
		}
	}
	return nil, ErrNotRunning
}

// announcements come newest first. One may have been left by a Studio that was killed.
func announcements() (found []announcement) {
	dir, err := folder()
	if err != nil {
		return nil
	}
	entries, _ := os.ReadDir(dir) // without the folder there are none
	for _, entry := range entries {
		var a announcement
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil || json.Unmarshal(data, &a) != nil || a.Version != announcementVersion {
			continue
		}
		if address, err := url.Parse(a.Address); err == nil && address.Hostname() == "127.0.0.1" {
			found = append(found, a)
		}
	}
	slices.SortFunc(found, func(a, b announcement) int { return b.Started.Compare(a.Started) })
	return found
}
