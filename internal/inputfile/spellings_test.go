package inputfile_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/keel/keel/asset/cook"
	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/asset/stage"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/viewer/keymap"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

func firstNode(s *scene.Scene, err error) (any, error) {
	if err == nil {
		for _, n := range s.Nodes() {
			return fmt.Sprint(n.Name, n.Transform.Col(3)), nil
		}
	}
	return nil, err
}

// readers each have a sample, and what a part of it must be read as.
var readers = map[string]struct {
	sample, want string
	read         func(path string) (any, error)
}{
	"glTF": {
		"{\"asset\": {\"version\": \"2.0\"},\n\"nodes\": [{\"name\": \"Café\",\n\"translation\": [1.5, 2, 3]}]}\n", "Café[1.5 2 3 1]",
		func(path string) (any, error) { return firstNode(gltf.Load(path)) },
	},
	"stage": {
		"# Été.\n[[light]]\nname = \"Café\"\ntype = \"point\"\nposition = [1.5, 2, 3]\ncandela = 1\n", "Café[1.5 2 3 1]",
		func(path string) (any, error) { return firstNode(stage.Load(path)) },
	},
	"effect": {
		"[effect]\nname = \"Café\"\nlife = 1.5\n[effect.emitter]\nrate = 2\n", "Café{1.5 1.5} 2",
		func(path string) (any, error) {
			e, err := stage.Options{}.LoadEffect(path)
			if err != nil {
				return nil, err
			}
			return fmt.Sprint(e.Name, e.Life, e.Emitter.Rate), nil
		},
	},
	"settings": {
		"# Été.\nbloom = false\nmin-scale = 0.75\n", "0.75",
		func(path string) (any, error) {
			s := settings.Campaign()
			err := s.Load(path)
			return s.MinScale, err
		},
	},
	"cube": {
		"TITLE \"Été\"\nLUT_1D_SIZE 2\n0 0 0\n1 0.5 2\n", "[[0 0 0] [1 0.5 2]]",
		func(path string) (any, error) {
			lut, err := hdr.LoadCube(path)
			if err != nil {
				return nil, err
			}
			return lut.Curve.Values, nil
		},
	},
	"keys": {
		"# Été.\nquit = []\nforward = \"j\"\n", "[j]",
		func(path string) (any, error) {
			m, err := keymap.Load(path, []string{"j"})
			if err != nil {
				return nil, err
			}
			return m.Buttons(keymap.Forward), nil
		},
	},
	"package": {
		"[[note]]\nname = \"Café\"\nlevel = 1.5\n", "Café1.5",
		func(path string) (found any, err error) {
			_, err = cook.Options{Helpers: []cook.Helper{{Loaded: func(p *cook.Package) error {
				found, p.Objects = fmt.Sprint(p.Objects[0].Name, p.Objects[0].Fields["level"]), nil
				return nil
			}}}}.Run(context.Background(), path, path+".out")
			return found, err
		},
	},
}

func encoded(e encoding.Encoding) func(string) string {
	return func(text string) string {
		text, _ = e.NewEncoder().String(text) // It can hold any character.
		return text
	}
}

func TestEveryReaderTakesFilesAsPeopleSaveThem(t *testing.T) {
	ends := func(end string) func(string) string { return strings.NewReplacer("\n", end).Replace }
	folder := filepath.Join(t.TempDir(), "My Été 夕 (2) #1 100% [a]")
	if err := os.Mkdir(folder, 0o777); err != nil {
		t.Fatal(err)
	}
	for spelling, c := range map[string]struct {
		respell func(string) string
		refusal string
	}{
		"LF":                {ends("\n"), ""},
		"CRLF":              {ends("\r\n"), ""},
		"CR":                {ends("\r"), ""},
		"blank lines":       {ends("\n\n \n"), ""},
		"spaces and tabs":   {ends(" \t\n\t"), ""},
		"no last line end":  {strings.TrimSpace, ""},
		"byte order mark":   {encoded(unicode.UTF8BOM), ""},
		"UTF-16":            {encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)), ""},
		"UTF-16 big-endian": {encoded(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)), ""},
		"unmarked":          {encoded(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)), "save it as UTF-8"},
		"UTF-32":            {encoded(utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)), "save it as UTF-8"},
	} {
		for name, r := range readers {
			path := filepath.Join(folder, "A File.TOML")
			if err := os.WriteFile(path, []byte(c.respell(r.sample)), 0o666); err != nil {
				t.Fatal(err)
			}
			refusal := c.refusal
			if name == "glTF" && strings.HasPrefix(spelling, "UTF-16") { // Its specification says UTF-8.
				refusal = "save it as UTF-8"
			}
			got, err := r.read(path)
			if refusal == "" && (err != nil || fmt.Sprint(got) != r.want) ||
				refusal != "" && (!strings.HasPrefix(fmt.Sprint(err), path) || !strings.HasSuffix(fmt.Sprint(err), refusal)) {
				t.Errorf("%s, %s: got %v, %v", name, spelling, got, err)
			}
		}
	}
}

func TestANameThatOnlyWindowsOrMacOSWouldFindIsExplained(t *testing.T) {
	folder := t.TempDir()
	if err := errors.Join(os.Mkdir(filepath.Join(folder, "Meshes"), 0o777), os.WriteFile(filepath.Join(folder, "Meshes", "cafe\u0301.bin"), nil, 0o666)); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(filepath.Join(folder, "meshes")); err == nil {
		t.Skip("this file system ignores letter case")
	}
	for name, want := range map[string]string{
		"meshes/a.bin":          `"meshes" is spelled "Meshes" on the disk`,
		"Meshes/cafe\u0301.BIN": `"cafe\u0301.BIN" is spelled "cafe\u0301.bin" on the disk`,
		"Meshes/caf\u00e9.bin":  `"caf\u00e9.bin" is spelled "cafe\u0301.bin" on the disk`,
		"Meshes/other.bin":      "no such file or directory",
	} {
		model := filepath.Join(folder, "a.gltf")
		if err := os.WriteFile(model, []byte(`{"asset":{"version":"2.0"},"buffers":[{"uri":"`+name+`"}]}`), 0o666); err != nil {
			t.Fatal(err)
		}
		_, direct := stage.Load(filepath.Join(folder, name))
		_, named := gltf.Load(model)
		_, inFS := gltf.Options{FS: os.DirFS(folder)}.Load("a.gltf")
		for _, err := range []error{direct, named, inFS} {
			if !errors.Is(err, fs.ErrNotExist) || !strings.HasSuffix(err.Error(), want) {
				t.Errorf("%s: got %v, want %s", name, err, want)
			}
		}
	}
}
