package stage

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/keel/keel/asset/internal/bakefile"
)

// readLighting comes after all that a bake depends on. Its other keys are for the cooker.
func (l *loader) readLighting(t *table) {
	t.require("file")
	t.text("name")
	t.number("density", span{1e-3, 1e5}, 0)
	t.number("memory-mb", span{0.01, 1000}, 0)
	t.number("samples", span{1, 1 << 16}, 0)
	t.number("probe-spacing", span{1e-3, 1e5}, 0)
	path := l.path(t, "file")
	if l.Unbaked {
		l.scene.Files = slices.DeleteFunc(l.scene.Files, func(file string) bool { return file == path })
		return
	}
	l.lastly(func() error {
		file, err := bakefile.Read(l.ctx, l.FS, path)
		if errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("%w; bake it with cook lighting", err)
		}
		if err != nil {
			return t.errorAt("file", err)
		}
		if err := file.Apply(l.scene); err != nil {
			return t.errorAt("file", fmt.Errorf("%s: %w", path, err))
		}
		l.reportFile(1)
		return nil
	})
}
