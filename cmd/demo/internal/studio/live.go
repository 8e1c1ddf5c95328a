package studio

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"github.com/keel/keel/asset/stage"
	"github.com/keel/keel/engine"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/app/playback"
	"github.com/keel/keel/internal/app/scenes"
	"github.com/keel/keel/internal/base/tomlfile"
	"github.com/keel/keel/internal/scenekit/lights"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// live is the scene that is drawn, as some values of the stage make it.
type live struct {
	*stage.Editor
	content  playback.Content
	director *playback.Director
	settings settings.Settings
	lut      *hdr.LUT
	lutPath  string

	layout string // The text that the values are written into.
	values table
	// daylit says that the values have no light, so that the scene has the demo's default.
	daylit bool
	edited map[*scene.Material]bool // Those that the renderer is yet to hear of.

	catalog
	preloaded *engine.Preloaded
}

// lightingKeys are those of which a stage needs one to have any light of its own.
var lightingKeys = []string{"environment", "sun", "light"}

func load(ctx context.Context, file *tomlfile.File, values table, allowOutside bool) (*live, error) {
	l := &live{layout: file.Text, edited: map[*scene.Material]bool{}}
	text, err := tomlfile.Update(file.Text, values)
	if err != nil {
		return nil, err
	}
	if l.Editor, err = scenes.StageOptions(allowOutside, &l.content).Edit(ctx, file.Path, text); err != nil && !file.Exists {
		return nil, withoutLine(err)
	} else if err != nil {
		return nil, err
	}
	l.content.World, l.catalog = l.World, newCatalog(l.Editor)
	return l, l.show(values)
}

// preload puts the scene on the device, which is also where that may refuse it.
func (l *live) preload(ctx context.Context, r *engine.Renderer) (err error) {
	l.preloaded, err = r.Preload(ctx, l.World, engine.PreloadOptions{BytesPerFrame: 1 << 30})
	return err
}

// show makes the scene as some values say. If it fails, the scene is as it was.
func (l *live) show(values table) error {
	err := l.revise(values)
	if err == nil {
		l.values = values
	} else if l.values != nil {
		_ = l.revise(l.values) // They were accepted before.
	}
	return err
}

func (l *live) revise(values table) (err error) {
	l.daylit = l.daylit && !slices.ContainsFunc(lightingKeys, func(key string) bool { return values[key] != nil })
	if err = l.reviseText(values); err == nil && !l.daylit && l.World.Environment == (scene.Environment{}) && l.World.Bake == nil && lights.LacksLight(l.World) {
		l.daylit = true
		err = l.reviseText(values)
	}
	if err != nil {
		return err
	}
	l.settings = settings.Campaign()
	if l.Look.Apply(&l.settings); l.Look.LUT != l.lutPath {
		if err := l.loadLUT(); err != nil {
			return err
		}
	}
	if l.director == nil || !reflect.DeepEqual(l.Sequence, l.content.Sequence) {
		if l.director != nil {
			l.director.Close()
		}
		l.content.Sequence = l.Sequence
		if l.director, err = playback.NewDirector(&l.content); err != nil {
			return err
		}
		l.director.EveryPose = true
	}
	return l.settings.Validate()
}

func (l *live) reviseText(values table) error {
	text, err := tomlfile.Update(l.layout, l.lit(values))
	if err != nil {
		return err
	}
	changed, err := l.Revise(text)
	for _, m := range changed {
		l.edited[m] = true
	}
	return err
}

// lit returns values with the default daylight spelled out, if the scene has that.
func (l *live) lit(values table) table {
	if l.daylit {
		values = maps.Clone(values)
		values["environment"], values["sun"] = table{"sky": true}, daylight()
	}
	return values
}

func daylight() table {
	return table{"direction": list(new(lights.ToDefaultSun.Mul(-1))[:], 4), "lux": float64(lights.DefaultLux)}
}

func (l *live) loadLUT() (err error) {
	var lut *hdr.LUT
	if l.Look.LUT != "" {
		if lut, err = hdr.LoadCube(l.Look.LUT); err != nil {
			return err
		}
	}
	l.lut, l.lutPath = lut, l.Look.LUT
	return nil
}
