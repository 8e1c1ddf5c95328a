package stage

import (
	"fmt"
	"image"
	"strings"
	"unicode"

	"github.com/keel/keel/asset/internal/imagefile"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/base/inputfile"
	"github.com/keel/keel/internal/base/tomlfile"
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
		t.fail(key, "%s holds a control character; %s", key, tomlfile.BackslashAdvice)
	}
	path := l.finder.Find(l.folder, name)
	l.noteFile(path)
	return path
}

func (l *loader) noteFile(path string) {
	if !l.noted[path] {
		l.noted[path], l.scene.Files = true, append(l.scene.Files, path)
	}
}

// texture returns a map whose image a later step fills, or none if the key is absent.
func (l *loader) texture(t *table, key string, wrap scene.Wrap) scene.Map {
	path := l.path(t, key)
	if path == "" {
		return scene.Map{}
	}
	if l.images[path] == nil {
		l.images[path] = new(image.NRGBA)
	}
	l.later(func() error { return t.blame(key, inputfile.Named(path, l.loadImage(l.images[path], path))) })
	return scene.Map{Image: l.images[path], Sampler: scene.Sampler{WrapU: wrap, WrapV: wrap}}
}

func (l *loader) loadImage(result *image.NRGBA, path string) error {
	if result.Pix != nil {
		return nil
	}
	data, err := inputfile.ReadFS(l.ctx, l.FS, path)
	if err != nil {
		return err
	}
	if _, err := imagefile.Size(data); err != nil {
		return err
	}
	if err := imagefile.Decode(l.ctx, result, data); err != nil {
		return err
	}
	l.reportFile(1)
	return nil
}

func (l *loader) loadPanorama(path string) (*hdr.Image, error) {
	if _, err := inputfile.CheckFS(l.FS, path); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return hdr.LoadOptions{FS: l.FS, Workers: l.Workers, Progress: l.reportFile}.LoadContext(l.ctx, path)
}

// reportFile takes the share of one file that is done. Each file counts the same, and
// so does putting the stage together at the end.
func (l *loader) reportFile(done float64) {
	if l.Progress != nil {
		l.Progress(min(float64(l.filesRead)+done, float64(l.filesNamed)) / float64(l.filesNamed+1))
	}
	if done == 1 {
		l.filesRead++
	}
}
