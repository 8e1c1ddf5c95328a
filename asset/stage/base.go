package stage

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/scene"
)

const (
	builtinPrefix = "builtin:"
	mostBases     = 8
)

var errBasesTooDeep = fmt.Errorf("bases nest over %d deep; is a stage its own base?", mostBases)

// basePath is empty for a stage that has no base, or a built-in one.
func (l *loader) basePath(root *table) string {
	if strings.HasPrefix(root.text("base"), builtinPrefix) {
		return ""
	}
	return l.path(root, "base")
}

func isStage(path string) bool { return strings.EqualFold(filepath.Ext(path), ".toml") }

// readBase makes the base's scene the stage's own, and so comes before all that adds to that.
func (l *loader) readBase(root *table) error {
	path := l.basePath(root)
	if l.hasBase = root.has("base"); !l.hasBase {
		return nil
	}
	if len(root.errors) > 0 {
		return root.errors[0]
	}
	base, err := l.openBase(root.text("base"), path)
	if err != nil {
		return root.errorAt("base", err)
	}
	files := base.World.Files
	base.World.Name, base.World.Files = l.scene.Name, l.scene.Files
	l.scene, l.base = base.World, inheritance{base, base.World.Environment, base.World.Fog}
	for _, file := range files {
		l.noteFile(file)
	}
	l.filesRead = len(l.scene.Files) - 1
	return nil
}

// inheritance is what a stage has unless it says otherwise.
type inheritance struct {
	Stage
	environment scene.Environment
	fog         scene.Fog
}

func (l *loader) openBase(name, path string) (Stage, error) {
	o := l.Options
	if report := l.Progress; report != nil { // The base counts as half of the work.
		o.Progress, l.Progress = func(done float64) { report(done / 2) }, func(done float64) { report((1 + done) / 2) }
	}
	switch o.depth++; {
	case path == "" && o.Builtin == nil:
		return Stage{}, errors.New("this program has no built-in scenes")
	case path == "":
		return o.Builtin(strings.TrimPrefix(name, builtinPrefix))
	case o.depth > mostBases:
		return Stage{}, errBasesTooDeep
	case isStage(path):
		return o.Open(l.ctx, path)
	}
	world, err := gltf.Options{
		AllowOutside: o.AllowOutside, DeferImages: o.DeferImages, FS: o.FS, Workers: o.Workers, Progress: o.Progress,
	}.LoadContext(l.ctx, path)
	return Stage{World: world}, err
}

// unmatched takes an error about a name that the scene lacks. A base is often exported again with other
// contents, so with one that is only a warning.
func (l *loader) unmatched(t *table, key string, cause error) error {
	err := t.errorAt(key, cause)
	if !l.hasBase {
		return err
	}
	if warning := fmt.Sprintf("%s:%v", l.scene.Name, err); !slices.Contains(l.notices, warning) {
		l.notices = append(l.notices, warning)
	}
	return nil
}
