package gpuscene

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/scene"
)

// Fog is the scene's fog, with every value in its range.
type Fog struct {
	spirv.Air
	Volumes []FogVolume

	nodes nodeList
}

// FogVolume is a volume that has some fog in it, and a sphere around it.
type FogVolume struct {
	spirv.FogVolume
	Center mgl32.Vec3
	Radius float32
}

const (
	densestFog = 1000
	farthest   = 1e7
)

// within clamps x, and takes NaN to 0.
func within(x, low, high float32) float32 {
	if x != x {
		return 0
	}
	return min(max(x, low), high)
}

func fogColor(c mgl32.Vec3) mgl32.Vec3 {
	c = cmp.Or(c, mgl32.Vec3{1, 1, 1})
	return mgl32.Vec3{within(c[0], 0, 1), within(c[1], 0, 1), within(c[2], 0, 1)}
}

func (w *Scene) followFog() {
	f, source := &w.Fog, &w.source.Fog
	now := spirv.Air{
		Color: fogColor(source.Color), Density: within(source.Density, 0, densestFog), Anisotropy: within(source.Anisotropy, -0.95, 0.95),
		Height: within(source.Height, -farthest, farthest), Falloff: within(source.Falloff, 0, farthest),
	}
	w.Changed, f.Air = w.Changed || now != f.Air, now
	if !f.nodes.changed {
		return
	}
	f.Volumes, f.nodes.changed = f.Volumes[:0], false
	for _, id := range f.nodes.ids {
		n, _ := w.source.Node(id)
		if box := w.source.World(id); mgl32.Abs(box.Det()) > 0 && !w.source.Inherited(id).Hidden {
			f.Volumes = append(f.Volumes, placeFog(n.Fog, box))
		}
	}
}

func placeFog(source scene.FogVolume, box mgl32.Mat4) FogVolume {
	v := FogVolume{
		FogVolume: spirv.FogVolume{WorldToBox: rowsOf(inverse(box)), Color: fogColor(source.Color), Density: min(source.Density, densestFog)},
		Center:    box.Col(3).Vec3(), Radius: (box.Col(0).Len() + box.Col(1).Len() + box.Col(2).Len()) / 2,
	}
	if source.Round {
		v.Round = 1
	}
	return v
}
