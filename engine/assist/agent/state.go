package agent

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ocw-doc/ocw-doc/engine/assist"
	"github.com/ocw-doc/ocw-doc/engine/crawl"
	"github.com/ocw-doc/ocw-doc/internal/fault"
	"github.com/ocw-doc/ocw-doc/internal/files"
)

const (
	stateVersion = 1
	keptLeads    = 500
)

// A state is all that a run needs to carry on. It is small, since steps are few, and is written whole.
type state struct {
	Version  int    `json:"version"`
	ID       string `json:"id"`
	Goal     string `json:"goal"`
	Start    string `json:"start"`
	Browser  bool   `json:"browser"`
	MaxSteps int    `json:"maxSteps"`

	Home      string        `json:"home"` // where the start URL led
	URL       string        `json:"url"`
	Visited   []string      `json:"visited"`
	Leads     []string      `json:"leads"` // links not yet followed, those of the latest page first
	Decisions []Decision    `json:"decisions"`
	Steps     int           `json:"steps"` // decisions that were carried out
	Last      Outcome       `json:"last"`
	Records   []savedRecord `json:"records"`
	Usage     assist.Usage  `json:"usage"`
	Budget    assist.Budget `json:"budget"`

	path string
	lock io.Closer
}

type savedRecord struct {
	URL  string `json:"url"`
	Data string `json:"data"` // JSON, as text, so that it stays as it was written
}

// open starts a run's state, or reads it. No other process can have it until it is closed.
func open(options Options) (s *state, err error) {
	s = &state{Version: stateVersion, ID: options.Resume, Goal: options.Goal, Last: Outcome{Kind: OutcomeNone}}
	switch {
	case options.Resume != "":
		err = s.read(options.Dir)
	case strings.TrimSpace(options.Goal) == "":
		err = errors.New("an agent needs a goal")
	default:
		s.ID = strings.ToLower(rand.Text()[:10])
		s.Start, err = crawl.StartURL(options.Start)
		if s.URL = s.Start; err == nil && options.Dir != "" {
			err = s.claim(options.Dir)
		}
	}
	s.Browser, s.MaxSteps = s.Browser || options.Browser, cmp.Or(options.MaxSteps, s.MaxSteps, DefaultSteps)
	if err != nil {
		return nil, errors.Join(err, s.close())
	}
	return s, nil
}

func (s *state) claim(dir string) (err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil { // a run may hold what was read behind a login
		return files.Explain(dir, err)
	}
	s.path = filepath.Join(dir, s.ID+".json")
	s.lock, err = files.Lock(s.path)
	return err
}

func (s *state) read(dir string) error {
	saved := Unfinished(dir)
	if !slices.Contains(saved, s.ID) {
		return fmt.Errorf("there is no unfinished run %q in %s; it has %s", s.ID, dir, cmp.Or(strings.Join(saved, ", "), "none"))
	}
	if err := s.claim(dir); err != nil {
		return err
	}
	text, err := os.ReadFile(s.path)
	if err != nil {
		return files.Explain(s.path, err)
	}
	s.Version = 0
	err = json.Unmarshal(text, s)
	switch pending := len(s.Decisions) - s.Steps; {
	case s.Version > stateVersion:
		return &fault.Error{File: s.path, Err: fmt.Errorf("it has format version %d", s.Version), Remedy: "upgrade ocw-doc"}
	case err != nil, s.Version != stateVersion, s.Steps < 0, pending != 0 && pending != 1:
		return &fault.Error{File: s.path, Err: fault.ErrDamaged, Remedy: "delete it and start a new run"}
	}
	return nil
}

// Unfinished lists the ids of the runs that are saved in a folder.
func Unfinished(dir string) (ids []string) {
	entries, _ := os.ReadDir(dir) // without the folder there are none
	for _, entry := range entries {
		if id, ok := strings.CutSuffix(entry.Name(), ".json"); ok {
			ids = append(ids, id)
		}
	}
	return ids
}

func (s *state) visit(url string) {
	if !slices.Contains(s.Visited, url) {
		s.Visited = append(s.Visited, url)
	}
}

func (s *state) save() error {
	if s.path == "" {
		return nil
	}
	return files.Replace(s.path, func(w io.Writer) error { return json.NewEncoder(w).Encode(s) })
}

func (s *state) remove() error {
	if err := os.Remove(s.path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (s *state) close() error {
	if s.lock == nil {
		return nil
	}
	return s.lock.Close()
}
