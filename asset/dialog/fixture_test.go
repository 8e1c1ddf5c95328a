package dialog

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/keel/keel/asset/cook"
)

const testRate = 1000 // So that a sample is a millisecond.

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// level returns a WAV file that holds one value throughout, by which a test knows it again.
func level(value, samples int) string {
	file, _ := binary.Append([]byte("RIFF\x00\x00\x00\x00WAVEfmt "), binary.LittleEndian, []uint32{16, 1<<16 | 1, testRate, 2 * testRate, 16<<16 | 2, 0x61746164, uint32(2 * samples)})
	return string(file) + strings.Repeat(string(binary.LittleEndian.AppendUint16(nil, uint16(value))), samples)
}

// cast returns the sources for characters c0, c1... with so many lines for events e0, e1...
// Line n has the level n+1, and lasts 100 to 290 ms. They share a script of those lines.
func cast(characters int, lines ...int) map[string]string {
	files := map[string]string{}
	var text strings.Builder
	text.WriteString("[script]\nname = 'intro'\nbatch_seconds = 0.25\n")
	for n := range 20 {
		files[fmt.Sprint(n, ".wav")] = level(n+1, 100+10*n)
		fmt.Fprintf(&text, "[[script.line]]\nwav = '%d.wav'\n", n)
	}
	for c := range characters {
		fmt.Fprintf(&text, "[[character]]\nname = 'c%d'\n", c)
		for e, count := range lines {
			for n := range count {
				fmt.Fprintf(&text, "[[character.line]]\nevent = 'e%d'\nwav = '%d.wav'\n", e, n)
			}
		}
	}
	files["cast.toml"] = text.String()
	return files
}

// cooked returns what the cooker makes of some files.
func cooked(t testing.TB, files map[string]string, more ...cook.Helper) (fstest.MapFS, error) {
	in := t.TempDir()
	out := filepath.Join(in, "cooked")
	must(t, os.Mkdir(out, 0o777))
	for name, text := range files {
		must(t, os.WriteFile(filepath.Join(in, name), []byte(text), 0o666))
	}
	_, err := cook.Options{Helpers: append(more, Helper())}.Run(t.Context(), in, out)
	return inMemory(t, out), err
}

func inMemory(t testing.TB, folder string) fstest.MapFS {
	files := fstest.MapFS{}
	must(t, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = new(fstest.MapFile)
			files[name].Data, err = os.ReadFile(filepath.Join(folder, name))
		}
		return err
	}))
	return files
}

// disk delays or fails the reading of banks.
type disk struct {
	fstest.MapFS
	mutex   sync.Mutex
	delay   time.Duration
	failing bool
}

var errDisk = errors.New("the disk failed")

func (d *disk) set(delay time.Duration, failing bool) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.delay, d.failing = delay, failing
}

func (d *disk) Open(name string) (fs.File, error) {
	d.mutex.Lock()
	delay, failing := d.delay, d.failing
	d.mutex.Unlock()
	if strings.HasSuffix(name, ".bank") {
		if time.Sleep(delay); failing {
			return nil, errDisk
		}
	}
	return d.MapFS.Open(name)
}

func open(t testing.TB, files fs.FS) *Manager {
	m, err := Open(files, Options{})
	must(t, err)
	return m
}

func speaker(t testing.TB, m *Manager, name string) *Speaker {
	s, err := m.Speaker(name)
	must(t, err)
	must(t, s.Wait(t.Context()))
	return s
}

func bankBytes(files fstest.MapFS) (sum int64) {
	for name, file := range files {
		if strings.HasPrefix(name, charactersFolder) && strings.HasSuffix(name, ".bank") {
			sum += int64(len(file.Data))
		}
	}
	return sum
}
