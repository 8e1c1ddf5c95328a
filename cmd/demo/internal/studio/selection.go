package studio

import (
	"image/color"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/scenekit/lights"
	"github.com/keel/keel/scene"
)

var outlineColor = color.NRGBA{255, 176, 64, 255}

// selection is the item that the inspector shows.
type selection struct {
	item string
	// slot is the item of the material that is shown with an object.
	slot string
	// outlined says whether selected meshes get a line, and lines has those that do.
	outlined bool
	lines    []scene.NodeID
	click    *click // The next frame answers it.
}

// click asks what is at a place of the picture, in order to select it, to aim the selected lamp at it, or to turn to it.
type click struct {
	place   mgl64.Vec2
	purpose string
}

func (s *Studio) selectItem(item string) {
	s.item = item
	if _, isCamera := s.live.World.Camera(s.live.node(item)); isCamera || item == freeView || item == sequenceView && s.live.Sequence != nil {
		s.lookThrough(item)
	}
	s.outline()
}

// selectedNodes returns the object, or all those that have the material.
func (s *Studio) selectedNodes() (nodes []scene.NodeID) {
	world := s.live.World
	if n, _ := world.Node(s.live.node(s.item)); n.Mesh != nil {
		return []scene.NodeID{s.live.node(s.item)}
	}
	m := s.live.material(func(m material) bool { return itemOf(m.section) == s.item })
	for i := 0; m != nil && i < len(s.live.objects); i++ {
		n, _ := world.Node(s.live.objects[i].id)
		if n.Mesh != nil && slices.ContainsFunc(n.Mesh.Primitives, func(p scene.Primitive) bool { return p.Material == m.Material }) {
			nodes = append(nodes, s.live.objects[i].id)
		}
	}
	return nodes
}

// outline has the renderer draw a line around the selection.
func (s *Studio) outline() {
	var nodes []scene.NodeID
	if s.outlined {
		nodes = s.selectedNodes()
	}
	if slices.Equal(nodes, s.lines) {
		return
	}
	paint := func(nodes []scene.NodeID, c color.NRGBA) {
		for _, id := range nodes {
			n, _ := s.live.World.Node(id)
			n.Appearance.Outline = c
			_ = s.live.World.SetAppearance(id, n.Appearance) // It may have streamed out.
		}
	}
	paint(s.lines, color.NRGBA{})
	paint(nodes, outlineColor)
	s.lines = nodes
	s.redraw(regraded)
}

func (s *Studio) answer(c click, hit engine.Pick) error {
	n, found := s.live.World.Node(hit.Node)
	switch {
	case c.purpose == "select" && found:
		toMesh := s.live.World.MeshToWorldFrom(hit.Node, hit.Position64).Inv()
		nearest := materialAt(n.Mesh, toMesh.Col(3).Vec3(), toMesh.Mat3().Mul3x1(vecmath.To32(hit.Position64.Sub(s.view.last.Position()))))
		if m := s.live.material(func(m material) bool { return m.Material == nearest }); m != nil {
			s.slot = itemOf(m.section)
		}
		s.selectItem(s.live.item(hit.Node))
	case c.purpose == "select":
		s.selectItem("sky")
	case c.purpose == "turn" && found:
		s.turnTo(hit.Position64)
	case c.purpose == "aim" && found:
		return s.aimLamp(s.live.node(s.item), hit.Position64)
	}
	return nil
}

// materialAt returns that of the triangle which a line meets nearest to a point on it. The renderer only names the mesh.
func materialAt(mesh *scene.Mesh, point, along mgl32.Vec3) (m *scene.Material) {
	nearest := float32(math.Inf(1))
	for _, p := range mesh.Primitives {
		for i := 0; p.Topology == scene.Triangles && i+2 < len(p.Indices) && len(mesh.Primitives) > 1; i += 3 {
			corner := p.Positions[p.Indices[i]]
			a, b, from := p.Positions[p.Indices[i+1]].Sub(corner), p.Positions[p.Indices[i+2]].Sub(corner), point.Sub(corner)
			across, up := along.Cross(b), from.Cross(a)
			scale := 1 / a.Dot(across)
			u, v, distance := from.Dot(across)*scale, along.Dot(up)*scale, mgl32.Abs(b.Dot(up)*scale)
			if u >= 0 && v >= 0 && u+v <= 1 && distance < nearest {
				nearest, m = distance, p.Material
			}
		}
	}
	if m == nil && len(mesh.Primitives) > 0 {
		return mesh.Primitives[0].Material
	}
	return m
}

// marker is where a lamp is in a picture.
type marker struct {
	Item  string     `json:"item"`
	Name  string     `json:"name"`
	Place mgl64.Vec2 `json:"place"`
	// Aim is a place along its beam, or Place.
	Aim mgl64.Vec2 `json:"aim"`
}

func (s *Studio) markers(c scene.Camera) []marker {
	const most = 128
	world, p, all := s.live.World, s.projection(c), []marker{}
	for _, id := range s.live.LightsAndCameras() {
		kind, position := world.Light(id).Kind, world.Position(id)
		place, _, ahead := p.project(position)
		if kind <= scene.Directional || !ahead || min(place.X(), place.Y()) < 0 || max(place.X(), place.Y()) > 1 {
			continue
		}
		m := marker{s.live.item(id), s.label(id), place, place}
		if direction, _ := lights.AimOf(world.World(id)); isAimed(kind) {
			m.Aim, _, _ = p.project(position.Add(vecmath.To64(direction).Mul(position.Sub(c.Position()).Len() / 8)))
		}
		if len(all) < most || m.Item == s.item {
			all = append(all, m)
		}
	}
	return all
}

// dragLamp moves one to a place of the picture, at the depth that it has.
func (s *Studio) dragLamp(id scene.NodeID, place mgl64.Vec2, gesture string) error {
	p := s.projection(s.camera())
	_, depth, ahead := p.project(s.live.World.Position(id))
	if s.live.World.Light(id).Kind <= scene.Directional || !ahead {
		return nil
	}
	return s.edit("moving "+s.label(id), gesture, func(values table) error {
		sectionOf(s.live.Node(id))(values, true)["position"] = list(new(p.unproject(place, depth))[:], 4)
		return nil
	})
}

func (s *Studio) aimLamp(id scene.NodeID, point mgl64.Vec3) error {
	if !isAimed(s.live.World.Light(id).Kind) {
		return nil
	}
	return s.edit("aiming "+s.label(id), "", func(values table) error {
		setDirection(sectionOf(s.live.Node(id))(values, true), point.Sub(s.live.World.Position(id)))
		return nil
	})
}
