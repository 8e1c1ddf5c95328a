package studio

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

// panel is the controls of one item. The page draws it, and names a field to change it.
type panel struct {
	Item   string  `json:"item"`
	Title  string  `json:"title"`
	Groups []group `json:"groups"`
}

type group struct {
	Title  string  `json:"title"`
	Closed bool    `json:"closed"`
	Fields []field `json:"fields"`
}

type field struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	Help  string `json:"help,omitempty"`
	// Kind is number, vector, color, wheel, toggle, choice, text, file or button.
	Kind  string `json:"kind"`
	Value any    `json:"value"`
	scale
	// Choices are a choice's values, the word that a number may be instead, or a file's extensions.
	Choices []string `json:"choices,omitempty"`
	// Automatic is the number that such a word now stands for.
	Automatic float64 `json:"automatic"`
	// Changed says that the stage gives it a value, which null takes back.
	Changed bool `json:"changed"`

	// edit changes the stage's values. A field that is no part of the stage has act instead.
	edit func(values table, value any) error
	act  func(value any) error
}

// scale is that of a slider. A number that is typed may lie beyond it.
type scale struct {
	Min  float64 `json:"min"`
	Max  float64 `json:"max"`
	Step float64 `json:"step"` // Zero makes the scale logarithmic.
	Unit string  `json:"unit,omitempty"`
}

var (
	fraction = scale{Max: 1, Step: 0.01}
	size     = scale{Min: 0.01, Max: 20, Unit: "m"}
	compass  = scale{Max: 360, Step: 0.5, Unit: "°"}
	pitch    = scale{Min: -90, Max: 90, Step: 0.5, Unit: "°"}
	turn     = scale{Min: -180, Max: 180, Step: 1, Unit: "°"}
)

func (s *Studio) panel(item string) panel {
	l, p := s.live, panel{Item: item}
	id := l.node(item)
	n, _ := l.World.Node(id)
	switch m := l.material(func(m material) bool { return itemOf(m.section) == item }); {
	case item == "grade" || item == "settings":
		p.Groups = s.settingGroups(item == "grade")
	case item == "sky":
		p.Title, p.Groups = "Sun and sky", s.skyGroups()
	case item == "fog":
		p.Title, p.Groups = "Fog", s.fogGroups()
	case item == "variants":
		p.Title, p.Groups = "Variants", s.variantGroups()
	case item == freeView:
		p.Title, p.Groups = "Free view", s.viewGroups()
	case item == sequenceView:
		p.Title, p.Groups = "Sequence", s.sequenceGroups()
	case m != nil:
		p.Title, p.Groups = m.label(), s.materialGroups(m)
	case n.Light.Kind == scene.Directional:
		p.Title, p.Groups = s.label(id), s.sunGroups(id)
	case n.Light.Kind != scene.NoLight:
		p.Title, p.Groups = s.label(id), s.lampGroups(id)
	case n.Camera != nil:
		p.Title, p.Groups = s.label(id), s.cameraGroups(id)
	case n.Mesh != nil:
		p.Title, p.Groups = s.label(id), s.objectGroups(id)
	}
	return p
}

// set changes a field of an item.
func (s *Studio) set(item, id string, value any, gesture string) error {
	p := s.panel(item)
	for _, g := range p.Groups {
		i := slices.IndexFunc(g.Fields, func(f field) bool { return f.ID == id })
		if i < 0 {
			continue
		}
		f := g.Fields[i]
		switch {
		case !f.accepts(value):
			return fmt.Errorf("%s cannot be %.60v", f.Label, value)
		case f.act != nil:
			return f.act(value)
		}
		return s.edit(f.Label, gesture, func(values table) error { return f.edit(values, value) })
	}
	return fmt.Errorf("%.60q has no %.60q now", item, id)
}

// accepts checks only the kind of a value. The stage checks its range.
func (f *field) accepts(value any) bool {
	switch v := value.(type) {
	case nil:
		return f.Changed || f.Kind == "button"
	case bool:
		return f.Kind == "toggle" || f.Kind == "file" && !v
	case float64:
		return f.Kind == "number"
	case string:
		return f.Kind == "text" || f.Kind != "file" && slices.Contains(f.Choices, v)
	case []any:
		isVector := f.Kind == "vector" || f.Kind == "color" || f.Kind == "wheel"
		return isVector && len(v) == 3 && !slices.ContainsFunc(v, func(item any) bool { _, ok := item.(float64); return !ok })
	}
	return false
}

// form makes fields for the keys of one section.
type form struct {
	locate  locator
	present table
	// required are the keys that the section cannot do without.
	required []string
}

func (s *Studio) form(locate locator, required ...string) form {
	return form{locate, locate(s.live.lit(s.document.values), false), required}
}

// field returns one that sets a key.
func (f form) field(kind, key, label string, value any) field {
	return field{
		ID: key, Label: label, Kind: kind, Value: value, Changed: f.present[key] != nil && !slices.Contains(f.required, key),
		edit: func(values table, value any) error {
			t := f.locate(values, true)
			if t[key] = value; value == nil {
				delete(t, key)
			}
			return nil
		},
	}
}

func (f form) number(key, label string, value float32, s scale) field {
	return f.field("number", key, label, significant(value, 5)).on(s)
}

func (f form) color(key, label string, c mgl32.Vec3) field {
	return f.field("color", key, label, rgb(c))
}
func (f form) toggle(key, label string, on bool) field { return f.field("toggle", key, label, on) }

// derived returns a field that has no key of its own, and changes the section through a function.
func (f form) derived(kind, id, label string, value any, change func(t table, value any)) field {
	return field{ID: id, Label: label, Kind: kind, Value: value, edit: func(values table, value any) error {
		change(f.locate(values, true), value)
		return nil
	}}
}

// resetting lets a derived field take back some keys.
func (f form) resetting(d field, keys ...string) field {
	edit := d.edit
	d.Changed = slices.ContainsFunc(keys, func(key string) bool { return f.present[key] != nil }) && !slices.Contains(f.required, keys[0])
	d.edit = func(values table, value any) error {
		if value != nil {
			return edit(values, value)
		}
		remove(f.locate(values, true), keys...)
		return nil
	}
	return d
}

func (f form) visible(hidden bool) field {
	return f.derived("toggle", "visible", "Visible", !hidden, func(t table, on any) {
		if t["hidden"] = on == false; on == true && f.present["hidden"] == true {
			delete(t, "hidden")
		}
	})
}

func button(id, label string, edit func(values table) error) field {
	return field{ID: id, Label: label, Kind: "button", edit: func(values table, _ any) error { return edit(values) }}
}

func (f field) on(s scale) field {
	f.scale = s
	return f
}

func (f field) among(choices ...string) field {
	f.Choices = choices
	return f
}

func (f field) explained(help string) field {
	f.Help = help
	return f
}
