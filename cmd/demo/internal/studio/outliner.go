package studio

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/keel/keel/scene"
)

// mostEntries is for one heading. A search finds the rest.
const mostEntries = 200

type heading struct {
	Title   string  `json:"title"`
	Entries []entry `json:"entries"`
	More    bool    `json:"more"`
}

type entry struct {
	Item  string `json:"item"`
	Label string `json:"label"`
	// Kind is a word to show beside it.
	Kind string `json:"kind"`
	// Color is linear RGB.
	Color  []any `json:"color,omitempty"`
	Hidden bool  `json:"hidden"`
}

// add reports whether there is room for more.
func (h *heading) add(e entry, search string) bool {
	if strings.Contains(strings.ToLower(e.Label+" "+e.Kind), search) {
		if h.More = len(h.Entries) == mostEntries; !h.More {
			h.Entries = append(h.Entries, e)
		}
	}
	return !h.More
}

func (s *Studio) outliner() []*heading {
	l, search := s.live, strings.ToLower(strings.TrimSpace(s.search))
	world, lamps, cameras, materials, objects := &heading{Title: "World"}, &heading{Title: "Lights"}, &heading{Title: "Cameras"}, &heading{Title: "Materials"}, &heading{Title: "Objects"}
	world.add(entry{Item: "sky", Label: "Sun and sky"}, search)
	world.add(entry{Item: "fog", Label: "Fog"}, search)
	if l.variants != nil {
		world.add(entry{Item: "variants", Label: "Variants"}, search)
	}
	cameras.add(entry{Item: freeView, Label: "Free view"}, search)
	cameras.add(entry{Item: sequenceView, Label: "Sequence"}, search)
	for _, id := range s.cameras() {
		cameras.add(s.entry(id), search)
	}
	for _, id := range l.LightsAndCameras() {
		if light := l.World.Light(id); light.Kind != scene.NoLight {
			e := s.entry(id)
			if e.Kind, e.Color = lampKinds[light.Kind], rgb(light.Color); !lamps.add(e, search) {
				break
			}
		}
	}
	for _, m := range l.materials {
		if !materials.add(entry{Item: itemOf(m.section), Label: m.label(), Color: rgb(m.BaseColor.Vec3())}, search) {
			break
		}
	}
	for _, o := range l.objects {
		if strings.Contains(o.lowerName, search) && !objects.add(s.entry(o.id), "") {
			break
		}
	}
	return []*heading{world, lamps, cameras, materials, objects}
}

func (s *Studio) entry(id scene.NodeID) entry {
	n, _ := s.live.World.Node(id)
	return entry{Item: s.live.item(id), Label: s.label(id), Hidden: n.Hidden}
}

func (s *Studio) label(id scene.NodeID) string {
	n, _ := s.live.World.Node(id)
	section := s.live.Node(id)
	switch {
	case n.Camera != nil:
		n.Name = cmp.Or(n.Camera.Name, n.Name, "Camera")
	case n.Light.Kind != scene.NoLight:
		n.Name = cmp.Or(n.Name, "Light")
	case n.Mesh != nil:
		n.Name = cmp.Or(n.Name, n.Mesh.Name, "Object")
	}
	if isOwn(section) && section.Name == "" {
		return numbered(n.Name, section.Index+1)
	}
	return numbered(n.Name, section.Occurrence)
}

func (m *material) label() string { return numbered(cmp.Or(m.Name, "Material"), m.section.Occurrence) }

func numbered(name string, n int) string {
	if n == 0 {
		return name
	}
	return fmt.Sprint(name, " #", n)
}
