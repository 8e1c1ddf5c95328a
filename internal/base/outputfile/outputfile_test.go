//go:build unix

package outputfile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEveryPathToAFileIsSeen(t *testing.T) {
	root := t.TempDir()
	t.Chdir(root)
	if err := errors.Join(
		os.MkdirAll("art/deep", 0o777), os.WriteFile("art/wall.png", []byte("texels"), 0o666), os.WriteFile("hall.glb", []byte("glTF"), 0o666),
		os.WriteFile("empty.json", nil, 0o666), os.Link("art/wall.png", "hard.png"), os.Symlink("art/wall.png", "soft.png"),
		os.Symlink("art/deep", "deep"), os.Symlink("hall.glb", "model.png"), os.Symlink("new.png", "dangling.png"), os.Symlink("loop.png", "loop.png"),
	); err != nil {
		t.Fatal(err)
	}
	const input, twice = "would replace the input art/wall.png", "are the same file"
	for paths, want := range map[string]string{
		"art/wall.png": input, "./art//wall.png": input, filepath.Join(root, "art/wall.png"): input,
		"hard.png": input, "soft.png": input, "deep/../wall.png": input, "art/absent/../wall.png": input,

		"new.png ./new.png": twice, "new.png dangling.png": twice, "deep/a/b.png art/deep/a/b.png": twice,

		"new.png/a.png new.png":         "new.png/a.png lies within the output new.png",
		"model.png":                     "model.png exists, and is not a PNG image",
		"loop.png":                      "loop.png: cannot write",
		"art":                           "art: cannot write: is a directory",
		"hall.glb/a/b.png":              "cannot write: hall.glb: not a directory",
		strings.Repeat("n", 300):        "cannot write: file name too long",
		"a/b/c.png wall.png empty.json": "<nil>",
		os.DevNull + " " + os.DevNull:   "<nil>",
	} {
		var outputs []Output
		for path := range strings.FieldsSeq(paths) {
			outputs = append(outputs, Output{path, PNG})
		}
		if err := Check(outputs, []string{"art/wall.png"}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", paths, err, want)
		}
	}
	if entries, _ := os.ReadDir("."); len(entries) != 9 {
		t.Errorf("the folder holds %v", entries)
	}

	t.Chdir(filepath.Join(root, "deep"))
	if err := Check([]Output{{"../new.png", PNG}, {filepath.Join(root, "art/new.png"), PNG}}, nil); !strings.Contains(fmt.Sprint(err), twice) {
		t.Errorf("from a linked folder: %v", err)
	}
}
