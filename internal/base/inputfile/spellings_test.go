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
	"github.com/keel/keel/asset/shader"
	"github.com/keel/keel/asset/stage"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/app/keymap"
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

// withFiles returns a folder on a file system that tells spellings apart.
func withFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	folder, _ := filepath.EvalSymlinks(t.TempDir())
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := os.Stat(strings.ToUpper(folder)); err == nil {
		t.Skip("this file system ignores letter case")
	}
	return folder
}

func TestAMisspelledArgumentIsExplained(t *testing.T) {
	folder := withFiles(t, map[string]string{"Meshes/cafe\u0301.bin": ""})
	for name, want := range map[string]string{
		"meshes/a.bin":          `"meshes" is spelled "Meshes" on the disk`,
		"Meshes/cafe\u0301.BIN": `"cafe\u0301.BIN" is spelled "cafe\u0301.bin" on the disk`,
		"Meshes/caf\u00e9.bin":  `"caf\u00e9.bin" is spelled "cafe\u0301.bin" on the disk`,
		"Meshes/other.bin":      "no such file or directory",
	} {
		_, direct := stage.Load(filepath.Join(folder, name))
		_, inFS := gltf.Options{FS: os.DirFS(folder)}.Load(name)
		for _, err := range []error{direct, inFS} {
			if !errors.Is(err, fs.ErrNotExist) || !strings.HasSuffix(err.Error(), want) {
				t.Errorf("%s: got %v, want %s", name, err, want)
			}
		}
	}
}

const emptyModel = `{"asset":{"version":"2.0"}}`

func modelNaming(name string) string {
	return `{"asset":{"version":"2.0"},"buffers":[{"uri":"` + name + `"}]}`
}

func lastFile(s *scene.Scene, err error) (string, error) {
	if err != nil {
		return "", err
	}
	return s.Files[len(s.Files)-1], nil
}

// namers each write a file in folder that names another, and return the one that was read for it.
var namers = map[string]func(folder, name string) (string, error){
	"model": func(folder, name string) (string, error) {
		return lastFile(gltf.Load(put(folder, "a.gltf", modelNaming(name))))
	},
	"model in an FS": func(folder, name string) (string, error) {
		put(folder, "a.gltf", modelNaming(name))
		return lastFile(gltf.Options{FS: os.DirFS(filepath.Dir(folder))}.Load(filepath.Base(folder) + "/a.gltf"))
	},
	"stage": func(folder, name string) (string, error) {
		return lastFile(stage.Load(put(folder, "a.toml", "model.file = '"+name+"'")))
	},
	"stage, by an absolute path": func(folder, name string) (string, error) {
		return lastFile(stage.Load(put(folder, "a.toml", "model.file = '"+filepath.Join(folder, name)+"'")))
	},
	"stage in an FS": func(folder, name string) (string, error) {
		put(folder, "a.toml", "model.file = '"+name+"'")
		return lastFile(stage.Options{FS: os.DirFS(folder)}.Load("a.toml"))
	},
	"package": func(folder, name string) (path string, err error) {
		read := &cook.Recipe{Version: name, Run: func(_ context.Context, job *cook.Job) error {
			path = job.Path(name)
			_, err := job.Read(name)
			return err
		}}
		_, err = cook.Options{Helpers: []cook.Helper{{Cook: func(*cook.Object) *cook.Recipe { return read }}}}.
			Run(context.Background(), put(folder, "a.toml", "[note]"), folder+".out")
		return path, err
	},
}

// put leaves a failure to whatever reads the file.
func put(folder, name, text string) string {
	_ = os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666)
	return filepath.Join(folder, name)
}

func TestANameIsFoundAsWindowsOrMacOSWouldFindIt(t *testing.T) {
	files := map[string]string{}
	for _, name := range []string{"Props/cafe\u0301.gltf", "Props/Oak.gltf", "Props/OAK.gltf", "props/elm.gltf", "\u00c9t\u00e9/Ash.gltf"} {
		files[name] = emptyModel
	}
	folder := withFiles(t, files)
	for namer, read := range namers {
		for name, want := range map[string]string{
			"Props/caf\u00e9.gltf":     "Props/cafe\u0301.gltf",
			"props/CAF\u00c9.GLTF":     "Props/cafe\u0301.gltf", // Two folders match, but only one file.
			"PROPS/../props/Elm.gltf":  "props/elm.gltf",
			"e\u0301te\u0301/ash.gltf": "\u00c9t\u00e9/Ash.gltf",
			"Props/OAK.gltf":           "Props/OAK.gltf",
		} {
			if got, err := read(folder, name); err != nil || !strings.HasSuffix(filepath.ToSlash(got), want) {
				t.Errorf("%s names %+q: got %+q, %v", namer, name, got, err)
			}
		}
		_, err := read(folder, "props/oak.gltf")
		if text := fmt.Sprint(err); !strings.Contains(text, `Props/Oak.gltf"`) || !strings.Contains(text, `Props/OAK.gltf"`) {
			t.Errorf("%s names two files: got %v", namer, err)
		}
		if _, err := read(folder, "Props/cafe.gltf"); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s leaves out an accent: got %v", namer, err)
		}
	}
}

func TestALinkInOtherLetterCaseIsNoSecondMatch(t *testing.T) {
	folder := withFiles(t, map[string]string{"props/Oak.gltf": emptyModel})
	if err := os.Symlink("props", filepath.Join(folder, "Props")); err != nil {
		t.Skip("needs symbolic links:", err)
	}
	for namer, read := range namers {
		if _, err := read(folder, "props/oak.gltf"); err != nil {
			t.Errorf("%s: %v", namer, err)
		}
	}
}

func TestAnIncludeIsFoundInOtherLetterCase(t *testing.T) {
	folder := withFiles(t, map[string]string{"a.glsl": `#include "noise.glsl"`, "Noise.glsl": ""})
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var last string
	_, _ = shader.Options{Reading: func(path string) {
		if last = filepath.Base(path); last != "a.glsl" {
			stop() // There is no need to compile it.
		}
	}}.LoadContext(ctx, filepath.Join(folder, "a.glsl"))
	if last != "Noise.glsl" {
		t.Errorf("read %s", last)
	}
}

func TestAnotherSpellingLeadsNoModelOutOfItsFolder(t *testing.T) {
	top := withFiles(t, map[string]string{"model/a.gltf": "", "Model/twin.bin": "", "outside.bin": ""})
	folder := filepath.Join(top, "model")
	if err := errors.Join(os.Symlink("../outside.bin", filepath.Join(folder, "Link.bin")), os.Symlink("..", filepath.Join(folder, "Up"))); err != nil {
		t.Skip("needs symbolic links:", err)
	}
	for _, namer := range []string{"model", "model in an FS"} {
		for name, want := range map[string]string{
			"link.bin": "outside the model's folder", "up/Outside.bin": "outside the model's folder",
			"../Outside.bin": "outside the model's folder", "twin.bin": "no such file",
		} {
			if _, err := namers[namer](folder, name); !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("%s names %s: got %v, want %s", namer, name, err, want)
			}
		}
	}
}
