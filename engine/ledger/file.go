package ledger

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	_ "modernc.org/sqlite" // the driver

	"github.com/ocw-doc/ocw-doc/internal/fault"
)

const (
	formatVersion = 1
	schema        = `CREATE TABLE IF NOT EXISTS items (
		recipe TEXT NOT NULL, key TEXT NOT NULL, item TEXT NOT NULL, vars TEXT NOT NULL,
		state TEXT NOT NULL, reason TEXT NOT NULL, at INTEGER NOT NULL, PRIMARY KEY (recipe, key)
	) WITHOUT ROWID`
)

// A File is a ledger in a SQLite file, for the processes of one machine.
type File struct {
	path string
	db   *sql.DB
}

// PathIn gives the place of the ledger for the recipes of a folder.
func PathIn(folder string) string { return filepath.Join(folder, ".ocw-doc", "ledger.db") }

// Open opens a ledger, and makes it if there is none.
func Open(ctx context.Context, path string) (*File, error) {
	f := &File{path: path}
	if err := f.open(ctx); err != nil {
		if f.db != nil {
			_ = f.db.Close()
		}
		return nil, f.explain(err)
	}
	return f, nil
}

func (f *File) open(ctx context.Context) error {
	if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
		return err
	}
	// SQLite does not wait for another process that is turning a new file's log on.
	making := flock.New(f.path + ".lock")
	if err := making.Lock(); err != nil {
		return err
	}
	defer making.Unlock() //nolint:errcheck // it goes with the process at the latest

	settings := url.Values{"_pragma": {"busy_timeout(60000)", "journal_mode(WAL)", "synchronous(FULL)", "fullfsync(ON)"}}
	var err error
	if f.db, err = sql.Open("sqlite", "file:"+url.PathEscape(f.path)+"?"+settings.Encode()); err != nil {
		return err
	}
	f.db.SetMaxOpenConns(1)
	var version int
	switch err := f.db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version); {
	case err != nil || version == formatVersion:
		return err
	case version > formatVersion:
		return fmt.Errorf("it has version %d, which needs a newer ocw-doc", version)
	}
	_, err = f.db.ExecContext(ctx, fmt.Sprintf("%s; PRAGMA user_version = %d", schema, formatVersion))
	return err
}

func (f *File) explain(err error) error {
	if err == nil {
		return nil
	}
	return &fault.Error{File: f.path, Err: fmt.Errorf("cannot use the ledger: %w", err), Remedy: "nothing is sent without it, and deleting it lets every item be sent again"}
}

// Close closes the file.
func (f *File) Close() error { return f.explain(f.db.Close()) }

// Find gives an item's entry, or nil.
func (f *File) Find(ctx context.Context, recipe, key string) (*Entry, error) {
	entries, err := f.read(ctx, "recipe = ? AND key = ?", recipe, key)
	if len(entries) == 0 {
		return nil, err
	}
	return &entries[0], err
}

// List gives a recipe's entries, oldest first.
func (f *File) List(ctx context.Context, recipe string) ([]Entry, error) {
	return f.read(ctx, "recipe = ? ORDER BY at, key", recipe)
}

func (f *File) read(ctx context.Context, where string, args ...any) ([]Entry, error) {
	rows, err := f.db.QueryContext(ctx, "SELECT recipe, key, item, vars, state, reason, at FROM items WHERE "+where, args...)
	if err != nil {
		return nil, f.explain(err)
	}
	var entries []Entry
	for err == nil && rows.Next() {
		var e Entry
		var at int64
		err = rows.Scan(&e.Recipe, &e.Key, &e.Item, &e.Vars, &e.State, &e.Reason, &at)
		e.At = time.UnixMilli(at).UTC()
		entries = append(entries, e)
	}
	return entries, f.explain(errors.Join(err, rows.Err(), rows.Close()))
}

// Claim adds an entry unless the item has one.
func (f *File) Claim(ctx context.Context, entry Entry) (bool, error) {
	return f.insert(ctx, "IGNORE", entry)
}

// Put adds or replaces an entry.
func (f *File) Put(ctx context.Context, entry Entry) error {
	_, err := f.insert(ctx, "REPLACE", entry)
	return err
}

func (f *File) insert(ctx context.Context, onConflict string, e Entry) (bool, error) {
	result, err := f.db.ExecContext(ctx, "INSERT OR "+onConflict+" INTO items VALUES (?, ?, ?, ?, ?, ?, ?)",
		e.Recipe, e.Key, e.Item, e.Vars, e.State, e.Reason, e.At.UnixMilli())
	if err != nil {
		return false, f.explain(err)
	}
	added, err := result.RowsAffected()
	return added == 1, f.explain(err)
}

// Forget removes an entry.
func (f *File) Forget(ctx context.Context, recipe, key string) error {
	_, err := f.db.ExecContext(ctx, "DELETE FROM items WHERE recipe = ? AND key = ?", recipe, key)
	return f.explain(err)
}
