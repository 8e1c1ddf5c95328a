package gltf

import (
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl32"
)

func TestURIs(t *testing.T) {
	top, f := t.TempDir(), triangle()
	home := filepath.Join(top, "model")
	for _, name := range []string{"a b/ü+.bin", "100%.bin", "50%25.bin", "../outside.bin"} {
		write(t, filepath.Join(home, name), f.bin)
	}
	for link, target := range map[string]string{"out.bin": "../outside.bin", "in.bin": "100%.bin"} {
		if err := os.Symlink(target, filepath.Join(home, link)); err != nil {
			t.Skip("needs symbolic links:", err)
		}
	}
	outside, escaped := filepath.ToSlash(filepath.Join(top, "outside.bin")), "data:,"
	for _, b := range f.bin {
		escaped += fmt.Sprintf("%%%02x", b)
	}
	for uri, want := range map[string]struct{ confined, allowed error }{
		"a%20b/%C3%BC+.bin":      {},
		`.\a b\ü+.bin`:           {},
		"a b/../100%.bin":        {},
		"50%25.bin":              {},
		"in.bin":                 {},
		" in.\nbin\t":            {},
		escaped:                  {},
		"missing.bin":            {fs.ErrNotExist, fs.ErrNotExist},
		"../outside.bin":         {errOutside, nil},
		`..\outside.bin`:         {errOutside, nil},
		"%2e%2e%2foutside.bin":   {errOutside, nil},
		"out.bin":                {errOutside, nil},
		outside:                  {errOutside, nil},
		"file://" + outside:      {errOutside, nil},
		"../missing.bin":         {errOutside, fs.ErrNotExist},
		"file://keel.invalid/a":  {errNetwork, errNetwork},
		`\??\UNC\keel.invalid\a`: {errNetwork, errNetwork},
		"https://keel.invalid/a": {errNetwork, errNetwork},
		`\\keel.invalid\a`:       {errNetwork, errNetwork},
	} {
		path := write(t, filepath.Join(home, "hall.gltf"), []byte(f.text(fmt.Sprintf(`,"uri":%q`, uri))))
		for allow, want := range map[bool]error{false: want.confined, true: want.allowed} {
			s, err := Options{AllowOutside: allow}.Load(path)
			if !errors.Is(err, want) {
				t.Errorf("%s with AllowOutside %v: got %v, want %v", uri, allow, err, want)
			} else if err == nil {
				wantNear(t, uri, first(s).Positions[1], mgl32.Vec3{1, 0, 0})
			}
		}
	}
}

func TestLinksInAnFSStayInTheFolderToo(t *testing.T) {
	f := triangle()
	link := func(target string) *fstest.MapFile {
		return &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte(target)}
	}
	files := fstest.MapFS{
		"outside.bin": {Data: f.bin}, "model/a/inside.bin": {Data: f.bin},
		"model/in": link("a"), "model/a/up": link(".."), "model/out": link("a/up/.."), "model/rooted": link("/outside.bin"),
	}
	for uri, want := range map[string]error{"in/inside.bin": nil, "a/up/in/inside.bin": nil, "out/outside.bin": errOutside, "rooted": errOutside} {
		files["model/hall.gltf"] = &fstest.MapFile{Data: []byte(f.text(fmt.Sprintf(`,"uri":%q`, uri)))}
		if _, err := (Options{FS: files}).Load("model/hall.gltf"); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", uri, err, want)
		}
	}
}

func TestMissingFilesAreNamed(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "texture.gltf", pictured("wood/oak.png").gltf())
	write(t, "outside.gltf", pictured("../oak.png").gltf())
	write(t, "folder.gltf", pictured("stored").gltf())
	write(t, "lfs.gltf", pictured("stored/oak.png").gltf())
	write(t, "stored/oak.png", []byte("version https://git-lfs.github.com/spec/v1\n"))
	write(t, "buffer.gltf", []byte(triangle().text(`,"uri":"hall.bin"`)))
	_, missing := os.Stat("absent")
	cause := errors.Unwrap(missing).Error()
	for path, want := range map[string]string{
		"absent.glb":   cause,
		"texture.gltf": `image "wood/oak.png": ` + cause,
		"buffer.gltf":  `buffer "hall.bin": ` + cause,
		"folder.gltf":  `image "stored": it is a folder, not a file`,
		"lfs.gltf":     `image "stored/oak.png": it is a Git LFS pointer, not the data; fetch it with git lfs pull`,
		"outside.gltf": `image "../oak.png": it is outside the model's folder; allow it with --allow-outside, or gltf.Options.AllowOutside`,
	} {
		_, err := Load(path)
		wantNear(t, path, fmt.Sprint(err), path+": "+want)
	}
}

func TestFilesListsWhatWasRead(t *testing.T) {
	home, _ := filepath.EvalSymlinks(t.TempDir())
	f := pictured("wood/oak.png")
	want := []string{
		write(t, filepath.Join(home, "hall.gltf"), []byte(f.text(`,"uri":"hall.bin"`))),
		write(t, filepath.Join(home, "hall.bin"), f.bin),
		write(t, filepath.Join(home, "wood", "oak.png"), encodePNG(image.NewGray(image.Rect(0, 0, 1, 1)))),
	}
	s, err := Load(want[0])
	if err != nil {
		t.Fatal(err)
	}
	wantNear(t, "files", s.Files, want)
}

func TestAnotherEncodingIsNamed(t *testing.T) {
	f := triangle().set("nodes", "[{\"name\":\"Caf\xe9\"}]")
	wantNear(t, "warnings", f.load(t).Warnings, []string{"hall.glb: it is not UTF-8, so some names are garbled; save it as that"})
	for _, uri := range []string{"caf\xe9.bin", "caf%E9.bin"} {
		_, err := Load(write(t, filepath.Join(t.TempDir(), "hall.gltf"), []byte(f.text(`,"uri":"`+uri+`"`))))
		if !strings.HasSuffix(fmt.Sprint(err), "the model does not give its name in UTF-8") {
			t.Errorf("%q: %v", uri, err)
		}
	}
}
