package stage

import (
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/keel/keel/internal/inputfile"
	"github.com/keel/keel/internal/picture"
	"github.com/keel/keel/scene"
)

// path returns where the file that a key names lies, or the empty string. It joins the scene's Files.
func (l *loader) path(t *table, key string) string {
	name := t.text(key)
	switch {
	case !t.has(key):
		return ""
	case name == "":
		t.refuse(key, "the name of a file")
	case strings.ContainsFunc(name, unicode.IsControl): // As in "models\fox.glb".
		t.fail(key, "%s holds a control character; %s", key, backslashAdvice)
	}
	path := filepath.Clean(filepath.FromSlash(strings.ReplaceAll(name, `\`, "/")))
	if !filepath.IsAbs(path) {
		path = filepath.Join(l.folder, path)
	}
	if !slices.Contains(l.scene.Files, path) {
		l.scene.Files = append(l.scene.Files, path)
	}
	return path
}

// texture returns a map whose image a later step fills, or none if the key is absent.
func (l *loader) texture(t *table, key string, wrap scene.Wrap) scene.Map {
	path := l.path(t, key)
	if path == "" {
		return scene.Map{}
	}
	if l.images[path] == nil {
		l.images[path] = new(image.NRGBA)
		l.later(func() error {
			if err := loadImage(l.images[path], path); err != nil {
				return t.fault(key, fmt.Errorf("%s: %w", path, err))
			}
			return nil
		})
	}
	return scene.Map{Image: l.images[path], Sampler: scene.Sampler{WrapU: wrap, WrapV: wrap}}
}

func loadImage(result *image.NRGBA, path string) error {
	data, err := inputfile.Read(path)
	if err != nil {
		return err
	}
	if _, err := picture.Size(data); err != nil {
		return err
	}
	return picture.Decode(result, data)
}
