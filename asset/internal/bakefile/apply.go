package bakefile

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/stream"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/lightmap"
	"github.com/keel/keel/scene"
)

// ErrStale reports a scene that is not the one that was baked.
var ErrStale = errors.New("the baked lighting no longer matches the scene")

// Apply lights a scene with the file. It changes nothing if it fails.
func (f *File) Apply(world *scene.Scene) error {
	s, err := NewSurvey(world)
	if err != nil {
		return err
	}
	matches, lightsErr := f.matchLights(s)
	if err := cmp.Or(f.compareMeshes(s), lightsErr); err != nil {
		return fmt.Errorf("%w: %w; bake it again", ErrStale, err)
	}
	l := &lightmap.Lighting{Lightmap: &f.Lightmap, Grid: f.Grid, Probes: f.Probes, Nodes: map[any]lightmap.Node{}, Bounds: boundsOf(s.Meshes)}
	type use struct {
		mesh   *scene.Mesh
		layout uint32
	}
	laid := map[use]*scene.Mesh{}
	for i, p := range s.Meshes {
		mesh, record := p.Mesh, &f.Meshes[i]
		if key := (use{mesh, record.Layout}); key.layout != 0 {
			if laid[key] == nil {
				laid[key] = f.Layouts[key.layout-1].onto(mesh)
			}
			mesh = laid[key]
			l.Nodes[p.ID] = lightmap.Node{Mesh: mesh, Original: p.Mesh, Place: len(l.Places)}
			l.Places = append(l.Places, record.Place)
		}
		if n, _ := world.Node(p.ID); n.Mesh != mesh {
			n.Mesh = mesh
			_ = world.Set(p.ID, n) // The survey has just found it.
		}
	}
	sources := f.Sources
	if sources == nil {
		sources = f.migrate(s, world.Environment, matches)
	}
	l.Sources = lightmap.Sources{Sky: sources.Sky, SkyWeight: sources.SkyWeight, EmissiveShare: sources.EmissiveShare, LightStrength: sources.LightStrength}
	l.HoldsPanoramaSun = f.older != stream.Format{}
	for i, was := range f.Lights {
		light := lightmap.Light{
			Name: was.Name.String(), Color: sources.Lights[i].Color, Weight: sources.Lights[i].Weight,
			Kind: was.Kind, ToWorld: was.ToWorld, OuterAngle: was.OuterAngle, Channel: was.Channel, Range: was.Range,
		}
		if matches[i] != absent {
			light.Node = s.Lights[matches[i]].ID
		}
		l.Lights = append(l.Lights, light)
	}
	world.Bake = (*scene.Bake)(lightmap.Seal(l))
	return nil
}

func boundsOf(meshes []Placed) vecmath.AABB {
	all, own := vecmath.EmptyAABB, map[*scene.Mesh]vecmath.AABB{}
	for _, p := range meshes {
		box, known := own[p.Mesh]
		if !known {
			box = vecmath.EmptyAABB
			for i := range p.Mesh.Primitives {
				for _, position := range p.Mesh.Primitives[i].Positions {
					box.AddPoint(position)
				}
			}
			box = box.OrZero()
			own[p.Mesh] = box
		}
		all.AddTransformed(&box, new(vecmath.RowsOf(p.ToWorld)))
	}
	return all.OrZero()
}

// compareMeshes returns the first difference from a scene.
func (f *File) compareMeshes(s *Survey) error {
	now := s.File
	for i := range max(len(f.Meshes), len(now.Meshes)) {
		switch {
		case i == len(f.Meshes) || len(f.Meshes) < len(now.Meshes) && f.Meshes[i].Name != now.Meshes[i].Name:
			return fmt.Errorf("node %q is new, and not movable", s.Meshes[i].Label())
		case i == len(now.Meshes) || len(f.Meshes) > len(now.Meshes) && f.Meshes[i].Name != now.Meshes[i].Name:
			return fmt.Errorf("node %q is gone, or no longer stationary", f.Meshes[i].Name)
		}
		switch was, is, name := &f.Meshes[i], &now.Meshes[i], s.Meshes[i].Label(); {
		case was.Shape != is.Shape || was.Layout != 0 && !f.Layouts[was.Layout-1].fits(s.Meshes[i].Mesh):
			return fmt.Errorf("node %q has another mesh", name)
		case was.Look != is.Look:
			return fmt.Errorf("node %q has another material", name)
		case lightmap.Moved(was.ToWorld, is.ToWorld):
			return fmt.Errorf("node %q has moved", name)
		}
	}
	return nil
}

// absent stands for a light that a scene lacks.
const absent = -1

// matchLights returns the scene's light for each of the file's. One that the scene lacks is as good
// as switched off, and may be added later.
func (f *File) matchLights(s *Survey) (matches []int, err error) {
	now, next := s.File.Lights, 0
	for _, was := range f.Lights {
		match := absent
		if next < len(now) {
			if err := was.compare(now[next], s.Lights[next].Label()); err == nil {
				match, next = next, next+1
			} else if len(now) == len(f.Lights) {
				return nil, err
			}
		}
		matches = append(matches, match)
	}
	if next < len(now) {
		return nil, fmt.Errorf("it has %d stationary lights, and had %d, of which none is like %q", len(now), len(f.Lights), s.Lights[next].Label())
	}
	return matches, nil
}

func (l Light) compare(is Light, name string) error {
	switch {
	case l.Kind != is.Kind || l.OuterAngle != is.OuterAngle || is.Range > 0 && is.Range != l.Range:
		return fmt.Errorf("light %q has another shape", name)
	case lightmap.Moved(l.ToWorld, is.ToWorld):
		return fmt.Errorf("light %q has moved", name)
	}
	return nil
}

func (l Layout) fits(mesh *scene.Mesh) bool {
	triangles := 0
	for i := range mesh.Primitives {
		if p := &mesh.Primitives[i]; p.Topology == scene.Triangles {
			triangles += len(p.Indices) / 3
		}
	}
	return len(l) == 0 || len(l) == triangles
}

// onto returns a mesh that has the layout as its second texture coordinates.
func (l Layout) onto(mesh *scene.Mesh) *scene.Mesh {
	if len(l) == 0 {
		return mesh
	}
	laid := &scene.Mesh{Name: mesh.Name, Primitives: slices.Clone(mesh.Primitives)}
	for i := range laid.Primitives {
		if p := &laid.Primitives[i]; p.Topology == scene.Triangles {
			triangles := len(p.Indices) / 3
			if TakesLightmap(MaterialOf(p)) {
				*p = l[:triangles].split(p)
			}
			l = l[triangles:]
		}
	}
	return laid
}

// TakesLightmap reports whether a material is lit, and goes into the G-buffer with room for baked light.
func TakesLightmap(m *scene.Material) bool {
	return !m.Unlit && m.Hair == nil && !(m.Transmission > 0) && m.AlphaMode != scene.AlphaBlend
}

// split gives a vertex a copy for each chart that it is in.
func (l Layout) split(p *scene.Primitive) scene.Primitive {
	type vertex struct {
		source uint32
		uv     [2]uint16
	}
	places, indices := map[vertex]uint32{}, make([]uint32, len(p.Indices))
	var sources []uint32
	var uvs []mgl32.Vec2
	for i, source := range p.Indices {
		v := vertex{source, l[i/3][i%3]}
		if _, known := places[v]; !known {
			places[v], sources = uint32(len(sources)), append(sources, source)
			uvs = append(uvs, mgl32.Vec2{float32(v.uv[0]) / math.MaxUint16, float32(v.uv[1]) / math.MaxUint16})
		}
		indices[i] = places[v]
	}
	return scene.Primitive{
		Material: p.Material, Indices: indices, Positions: pick(p.Positions, sources), Normals: pick(p.Normals, sources),
		Tangents: pick(p.Tangents, sources), UV: [2][]mgl32.Vec2{pick(p.UV[0], sources), uvs}, Colors: pick(p.Colors, sources),
	}
}

func pick[T any](attribute []T, sources []uint32) (picked []T) {
	for i := 0; len(attribute) > 0 && i < len(sources); i++ {
		picked = append(picked, attribute[sources[i]])
	}
	return picked
}
