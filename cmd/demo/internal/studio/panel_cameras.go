package studio

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"maps"
	"slices"
	"time"

	"github.com/keel/keel/asset/stage"
	"github.com/keel/keel/scene"
)

var (
	lensAngle = scale{Min: 5, Max: 120, Step: 0.5, Unit: "°"}
	fStops    = scale{Min: 0.5, Max: 32}
	focus     = scale{Min: 0.05, Max: 500, Unit: "m"}
)

func lensFields(f form, c scene.Camera) []field {
	angle := f.number("fov", "Field of view", cmp.Or(c.FieldOfView, 60), lensAngle).explained("From top to bottom.")
	if c.OrthoHeight != 0 {
		angle = f.number("ortho-height", "Height of view", c.OrthoHeight, scale{Min: 0.05, Max: 1000, Unit: "m"})
	}
	fields := []field{angle, f.derived("toggle", "blur", "Depth of field", c.FStop != 0, func(t table, on any) {
		if t["f-stop"] = 2.8; on == false {
			t["f-stop"] = 0.0
		}
		if on == false && slices.Contains(f.required, "eye") { // A camera of the stage's own says so by having none.
			remove(t, "f-stop", "focus-distance")
		}
	})}
	if c.FStop == 0 {
		return fields
	}
	return append(fields, f.number("f-stop", "F-stop", c.FStop, fStops), f.number("focus-distance", "Focus", cmp.Or(c.FocusDistance, c.Target.Sub(c.Eye).Len()), focus))
}

// viewGroups have no part in the stage, until it is saved.
func (s *Studio) viewGroups() []group {
	c := s.camera()
	lens := table{}
	fields := lensFields(form{locate: func(table, bool) table { return lens }}, c)
	for i, f := range fields {
		fields[i].act = func(value any) error {
			_ = f.edit(nil, value) // That of a form cannot fail.
			r := s.free()
			for key, to := range map[string]struct {
				number    *float32
				low, high float64
			}{"fov": {&r.FieldOfView, 0.1, 179}, "f-stop": {&r.FStop, 0, 64}, "focus-distance": {&r.FocusDistance, 1e-4, 1e7}, "ortho-height": {&r.OrthoHeight, 1e-4, 1e7}} {
				if lens[key] != nil {
					*to.number = float32(min(max(numberOf(lens[key]), to.low), to.high))
				}
			}
			return nil
		}
	}
	return []group{{Title: "Lens", Fields: append(fields, button("bookmark", "Bookmark this view", s.addBookmark))}, {Title: "Picture", Fields: []field{s.sizeField()}}}
}

func (s *Studio) sizeField() field {
	name := func(size image.Point) string { return fmt.Sprint(size.X, " × ", size.Y) }
	sizes := []image.Point{{640, 360}, {960, 540}, {1280, 720}, {1920, 1080}, {2560, 1440}, {3840, 2160}, {2048, 858}, {1080, 1080}}
	if start := image.Pt(s.options.Config.Width, s.options.Config.Height); !slices.Contains(sizes, start) {
		sizes = slices.Insert(sizes, 0, start)
	}
	f := field{ID: "size", Label: "Size", Kind: "choice", Value: name(s.size), act: func(value any) error {
		s.size = sizes[slices.IndexFunc(sizes, func(size image.Point) bool { return name(size) == value })]
		s.redraw(reframed)
		return nil
	}}
	for _, size := range sizes {
		f.Choices = append(f.Choices, name(size))
	}
	return f
}

func (s *Studio) addBookmark(values table) error {
	cameras := sections(values, "camera")
	setSections(values, "camera", append(cameras, cameraSection(s.unusedName("View"), s.rigAt(s.camera()).Camera)))
	s.item = itemOf(stage.Section{Key: "camera", Index: len(cameras)})
	return nil
}

func (s *Studio) cameraGroups(id scene.NodeID) []group {
	section := s.live.Node(id)
	c, _ := s.live.World.Camera(id)
	f, place := s.form(sectionOf(section)), placeOf(c)
	var lens []field
	if isOwn(section) {
		f.required = []string{"eye", "target", "ortho-height"}
		lens = []field{{ID: "name", Label: "Name", Kind: "text", Value: c.Name, edit: func(values table, name any) error {
			if f.locate(values, true)["name"] = name; name == "" {
				return errors.New("a camera needs a name")
			}
			renameCamera(values, c.Name, name)
			return nil
		}}}
	}
	point := func(key, label string) field {
		return f.resetting(f.derived("vector", key, label, place[key], func(t table, value any) {
			maps.Copy(t, place)
			t[key] = value
		}), "eye", "target")
	}
	fields := []field{point("eye", "Position"), point("target", "Target"), button("to-view", "Move to the view", func(values table) error {
		maps.Copy(f.locate(values, true), placeOf(s.camera()))
		s.view.through = s.live.item(id)
		return nil
	}).explained("Orbit or fly first, and then give the camera that view.")}
	if c.Name != "" && s.cameraNamed(c.Name) == id {
		fields = append(fields, button("add-shot", "Add to the sequence", func(values table) error {
			setShots(values, append(shotsOf(values), newShot(c.Name)))
			return nil
		}))
	}
	if isOwn(section) {
		fields = append(fields, button("delete", "Delete", func(values table) error {
			setSections(values, "camera", slices.Delete(sections(values, "camera"), section.Index, section.Index+1))
			renameCamera(values, c.Name, nil)
			s.setFree(s.camera())
			s.item = freeView
			return nil
		}))
	}
	return []group{{Title: "Lens", Fields: append(lens, lensFields(f, c)...)}, {Title: "Place", Fields: fields}}
}

// renameCamera changes what refers to one, or with nil removes that.
func renameCamera(values table, from string, to any) {
	if values["view"] == from {
		if values["view"] = to; to == nil {
			delete(values, "view")
		}
	}
	if shots := shotsOf(values); slices.ContainsFunc(shots, func(shot table) bool { return shot["camera"] == from }) {
		setShots(values, slices.DeleteFunc(shots, func(shot table) bool {
			if shot["camera"] == from {
				shot["camera"] = to
				return to == nil
			}
			return false
		}))
	}
}

func newShot(camera string) table { return table{"camera": camera, "seconds": 3.0, "blend": 2.0} }

func shotsOf(values table) []table { return sections(at("sequence")(values, false), "shot") }

// setShots keeps each blend to what its shot allows. With no shots, the stage has no sequence of its own.
func setShots(values table, shots []table) {
	if len(shots) == 0 {
		delete(values, "sequence")
		return
	}
	delete(shots[0], "blend")
	for _, shot := range shots {
		if numberOf(shot["blend"]) > numberOf(shot["seconds"]) {
			shot["blend"] = shot["seconds"]
		}
	}
	setSections(at("sequence")(values, true), "shot", shots)
}

func (s *Studio) sequenceGroups() []group {
	length := 10 * time.Second
	if s.live.Sequence != nil {
		length = s.live.Sequence.Length()
	}
	v := &s.view
	groups := []group{{Title: "Playback", Fields: []field{
		{ID: "play", Label: "Play", Kind: "toggle", Value: v.playing, act: func(on any) error {
			v.playing = on == true
			s.redraw(reframed)
			return nil
		}},
		field{ID: "time", Label: "Time", Kind: "number", Value: rounded(v.time.Seconds(), 2), act: func(seconds any) error {
			v.time = time.Duration(min(max(numberOf(seconds), 0), 1e6) * float64(time.Second))
			s.redraw(reframed)
			return nil
		}}.on(scale{Max: length.Seconds(), Step: 0.01, Unit: "s"}),
		button("fly-through", "Fly through the bookmarks", s.flyThrough).explained("Makes a sequence of all the stage's own cameras, in their order."),
	}}}
	for i, shot := range shotsOf(s.document.values) {
		groups = append(groups, group{Title: fmt.Sprint(i+1, ". ", cmp.Or[any](shot["camera"], shot["name"], "Path")), Fields: shotFields(i, shot)})
	}
	return groups
}

func (s *Studio) flyThrough(values table) error {
	var shots []table
	for _, camera := range sections(values, "camera") {
		if name, _ := camera["name"].(string); name != "" && name != savedView {
			shots = append(shots, newShot(name))
		}
	}
	if len(shots) < 2 {
		return errors.New("bookmark at least two views first")
	}
	shots[0]["seconds"], s.view.through = 1.0, sequenceView
	setShots(values, shots)
	return nil
}

func shotFields(i int, shot table) []field {
	of := func(kind, key, label string, change func(shots []table, value any) []table) field {
		return field{ID: fmt.Sprint("shot-", i+1, "-", key), Label: label, Kind: kind, Value: numberOf(shot[key]), edit: func(values table, value any) error {
			setShots(values, change(shotsOf(values), value))
			return nil
		}}
	}
	seconds := func(key, label string, least, most float64) field {
		return of("number", key, label, func(shots []table, value any) []table {
			shots[i][key] = value
			return shots
		}).on(scale{Min: least, Max: most, Step: 0.1, Unit: "s"})
	}
	fields := []field{seconds("seconds", "Length", 0.1, 20)}
	if i > 0 {
		fields = append(fields, seconds("blend", "Travel", 0, numberOf(shot["seconds"])).explained("How much of the shot the camera takes to arrive. Zero is a cut."),
			of("button", "earlier", "Earlier", func(shots []table, _ any) []table {
				if shots[i-1], shots[i] = shots[i], shots[i-1]; i == 1 && shots[0]["blend"] != nil {
					shots[1]["blend"] = shots[0]["blend"]
				}
				return shots
			}))
	}
	return append(fields, of("button", "remove", "Remove", func(shots []table, _ any) []table { return slices.Delete(shots, i, i+1) }))
}
