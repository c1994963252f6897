package state

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/ocw-doc/ocw-doc/internal/files"
)

// Hash tells versions of a file apart. It is "" for a file that cannot be read.
func Hash(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return "" // reading a pipe would use it up
	}
	buffer, _ := hashBuffers.Get().(*[64 << 10]byte)
	defer hashBuffers.Put(buffer)
	digest := xxhash.New()
	size, err := io.CopyBuffer(digest, struct{ io.Reader }{file}, buffer[:])
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%d:%016x", size, digest.Sum64())
}

var hashBuffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

// An identity is what a file keeps when it, or its folder, is moved.
type identity struct{ scope, name, hash string }

func (e *Entry) identity() identity { return identity{e.Scope, path.Base(e.URL), e.Hash} }

// follows reports whether old, an entry of the same file, is a reading that e makes anew.
func (e *Entry) follows(old *Entry) bool {
	return !old.Adopted && old.Scope == e.Scope && !slices.Contains(e.Spares, old.RecipeID)
}

// Survey looks for files that were read and are gone, so that Recall knows one that has only moved.
// present has URLs that need no looking for.
func (o *Output) Survey(present map[string]bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.departed = map[identity][]string{}
	for _, entry := range o.entries {
		if present[entry.URL] || entry.Hash == "" || entry.replacedBy != nil {
			continue
		}
		name, _ := files.Path(entry.URL) // it was read from there
		if _, err := os.Lstat(name); errors.Is(err, fs.ErrNotExist) {
			o.departed[entry.identity()] = append(o.departed[entry.identity()], entry.URL)
		}
	}
}

// MayKnow reports whether an earlier run can have met the file, here or elsewhere.
func (o *Output) MayKnow(file File) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.suspects[file] || o.byURL[file.URL] != nil || len(o.departed) > 0
}

// Recall compares a file as it is now with its last reading. The keys of a changed or moved file are forgotten.
func (o *Output) Recall(now *Entry) (Past, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	past, own := Past{Suspect: o.suspects[now.File]}, o.readings(now, now.URL)
	if len(own) > 0 {
		if last := own[len(own)-1]; o.stands(last, now) {
			return Past{Unchanged: true, RecipeID: last.RecipeID, Records: last.Records, Leans: last.PassedOver != nil}, nil
		}
	} else if urls := o.departed[now.identity()]; len(urls) > 0 {
		past.MovedFrom, o.departed[now.identity()] = urls[0], urls[1:]
		own = o.readings(now, past.MovedFrom)
	}
	for _, entry := range own {
		if err := o.forgetKeys(entry); err != nil {
			return Past{}, err
		}
	}
	return past, nil
}

func (o *Output) readings(now *Entry, url string) []*Entry {
	return slices.DeleteFunc(slices.Clone(o.byURL[url]), func(old *Entry) bool { return !now.follows(old) })
}

// stands reports whether reading the file again would add nothing to its last reading.
func (o *Output) stands(last, now *Entry) bool {
	return last.Hash != "" && last.Hash == now.Hash && last.Recipes == now.Recipes && !last.released &&
		!slices.ContainsFunc(last.PassedOver, func(key string) bool { return o.keys[key] <= 0 })
}
