package stage

import (
	"cmp"
	"path/filepath"

	"github.com/keel/keel/asset/geocache"
	"github.com/keel/keel/scene"
)

func (l *loader) readCache(t *table) {
	t.require("file")
	path, node := l.path(t, "file"), readRoot(t)
	node.CacheTiming = scene.CacheTiming{
		StartSeconds: float64(t.number("start", span{-1e6, 1e6}, 0)), Speed: t.number("speed", span{-1000, 1000}, 1), Loop: t.flag("loop", false),
	}
	if node.CacheTiming.Speed == 0 {
		t.refuse("speed", "a number other than 0")
	}
	l.later(func() (err error) {
		if l.caches[path] == nil {
			if l.caches[path], err = geocache.LoadFS(l.ctx, l.FS, path); err != nil {
				return t.errorAt("file", err)
			}
			l.reportFile(1)
		}
		node.Name, node.Mesh = cmp.Or(node.Name, filepath.Base(path)), l.caches[path]
		l.scene.Add(node)
		return nil
	})
}
