package dialog

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/keel/keel/asset/stream"
	"github.com/keel/keel/internal/base/suggest"
)

// retryAfter is how long a read that failed is left alone.
const retryAfter = 250 * time.Millisecond

// Mixer is the host's audio.
type Mixer interface {
	// Play adds a voice to the mix. The mixer reads it to its end or stops it, on any goroutine.
	Play(*Voice)
}

// Options says how a [Manager] plays.
type Options struct {
	// Mixer is given each voice as it starts. Nil leaves it to the caller to read them.
	Mixer Mixer
	// Seed picks the bank that each character starts with. Vary it so that each game opens differently.
	Seed uint64
}

// Manager plays cooked dialog. It holds a bank only for a speaker, a script or a voice, so it
// needs no closing.
type Manager struct {
	mixer   Mixer
	cache   *stream.Cache[*bank]
	scripts map[string]contents

	mutex      sync.Mutex // Also of every character, speaker, script and voice.
	characters map[string]*character
}

// Open reads the tables of contents in a cooker's output folder, such as os.DirFS("cooked").
func Open(cooked fs.FS, options Options) (*Manager, error) {
	if cooked == nil {
		return nil, errors.New("dialog.Open needs the cooker's output folder, such as os.DirFS(\"cooked\")")
	}
	characters, err := readContents(cooked, charactersFolder)
	if err != nil {
		return nil, err
	}
	m := &Manager{mixer: options.Mixer, cache: stream.NewCache(cooked, bankFormat, parseBank), characters: map[string]*character{}}
	if m.scripts, err = readContents(cooked, scriptsFolder); err != nil {
		return nil, err
	}
	if len(characters)+len(m.scripts) == 0 {
		return nil, fmt.Errorf("%s and %s hold no table of contents; open the folder that was given to cook as --out", charactersFolder, scriptsFolder)
	}
	for name, table := range characters {
		first := (uint64(crc32.ChecksumIEEE([]byte(name))) + options.Seed) % uint64(len(table.Banks))
		m.characters[name] = &character{contents: table, name: name, cache: m.cache, cursor: int(first), playing: map[string]int{}, said: map[string]int{}, last: map[string]int{}}
	}
	return m, nil
}

func readContents(cooked fs.FS, folder string) (map[string]contents, error) {
	entries, err := fs.ReadDir(cooked, folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	tables := map[string]contents{}
	for _, entry := range entries {
		name, isTable := strings.CutSuffix(entry.Name(), contentsSuffix)
		if !isTable || entry.IsDir() {
			continue
		}
		file := path.Join(folder, entry.Name())
		payload, err := contentsFormat.Read(context.Background(), cooked, file)
		if err != nil {
			return nil, err
		}
		var table contents
		if json.Unmarshal(payload, &table) != nil || table.Rate <= 0 || len(table.Banks) == 0 {
			return nil, fmt.Errorf("%s: %w", file, errLayout)
		}
		tables[name] = table
	}
	return tables, nil
}

// Stats says how much dialog is in memory. Its files are banks.
func (m *Manager) Stats() stream.Stats { return m.cache.Stats() }

// play must be called without the lock, since a mixer may read the voice at once.
func (m *Manager) play(v *Voice) *Voice {
	if v != nil && m.mixer != nil {
		m.mixer.Play(v)
	}
	return v
}

func unknown[T any](what, name string, known map[string]T) error {
	if guess := suggest.Name(name, slices.Sorted(maps.Keys(known))); guess != "" {
		return fmt.Errorf("no %s %q was cooked; did you mean %q?", what, name, guess)
	}
	return fmt.Errorf("no %s %q was cooked", what, name)
}
