package stage

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/keel/keel/settings"
)

// Look is how a stage and its bases ask to be drawn.
type Look struct {
	// View names the camera to start with. Empty means the scene's first.
	View string
	// LUT is the path of a .cube file to grade with. Empty means none.
	LUT string

	settings [][2]string // Names and values, in the order in which they apply.
}

// Apply changes the settings that the stage names. A nil Look changes none.
func (look *Look) Apply(s *settings.Settings) {
	for i := 0; look != nil && i < len(look.settings); i++ {
		_ = s.Set(look.settings[i][0], look.settings[i][1]) // It was tried when it was read.
	}
}

// LoadLook reads only a stage's [Look], so that a renderer can start while its models load.
func (o Options) LoadLook(ctx context.Context, path string) (*Look, error) {
	text, err := o.readText(ctx, path)
	if err != nil {
		return nil, err
	}
	l := o.newLoader(path)
	l.ctx = ctx
	if err := l.loadLook(text); err != nil {
		return nil, fmt.Errorf("%s:%w", path, err)
	}
	return l.look, nil
}

func (l *loader) loadLook(text string) error {
	root, err := parseStage(text)
	if err != nil {
		return err
	}
	if path, o := l.basePath(root), l.Options; isStage(path) {
		if o.depth++; o.depth > mostBases {
			return root.errorAt("base", errBasesTooDeep)
		}
		if l.base.Look, err = o.LoadLook(l.ctx, path); err != nil {
			return root.errorAt("base", err)
		}
	}
	l.readLook(root)
	root.known = slices.Collect(maps.Keys(root.values))
	return root.firstError()
}

func (l *loader) readLook(root *table) {
	look := new(Look)
	if l.base.Look != nil {
		*look = *l.base.Look
	}
	if l.look = look; root.values["lut"] == false { // It turns off that of the base.
		root.get("lut")
		look.LUT = ""
	} else if root.has("lut") {
		look.LUT = l.path(root, "lut")
	}
	if t := root.section("settings"); t != nil {
		look.settings = slices.Concat(look.settings, readSettings(t))
	}
	if !root.has("view") {
		return
	}
	look.View = root.text("view")
	l.lastly(func() error {
		if _, err := l.cameras().first("camera", look.View); err != nil {
			look.View = ""
			return l.unmatched(root, "view", err)
		}
		return nil
	})
}

// readSettings puts quality first, as a settings file does.
func readSettings(t *table) (list [][2]string) {
	trial, seen := settings.Campaign(), map[string]bool{}
	for _, key := range slices.Sorted(maps.Keys(t.values)) {
		value, _ := t.get(key)
		name, text := strings.ToLower(strings.TrimSpace(key)), fmt.Sprint(value)
		switch err := trial.Set(key, text); {
		case err != nil:
			t.fail(key, "%w", err)
		case seen[name]:
			t.fail(key, "%s is set twice", name)
		case name == "quality":
			list = slices.Insert(list, 0, [2]string{name, text})
		default:
			list = append(list, [2]string{name, text})
		}
		seen[name] = true
	}
	return list
}
