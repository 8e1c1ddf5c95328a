package fog

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/scene"
)

// volumes is the scene's, with every value in its range.
type volumes struct {
	placed   []placedVolume
	revision int
}

// placedVolume has a sphere around it.
type placedVolume struct {
	Volume
	center mgl32.Vec3
	radius float32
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

func airOf(source *scene.Fog) Air {
	return Air{
		Color: fogColor(source.Color), Density: within(source.Density, 0, densestFog), Anisotropy: within(source.Anisotropy, -0.95, 0.95),
		Height: within(source.Height, -farthest, farthest), Falloff: within(source.Falloff, 0, farthest),
	}
}

func (f *volumes) follow(c *frame.Context) []placedVolume {
	if nodes := &c.Scene.FogVolumes; f.revision != nodes.Revision {
		f.placed, f.revision = f.placed[:0], nodes.Revision
		for n, box := range nodes.Shown(c.Source) {
			f.placed = append(f.placed, placedVolume{
				Volume{WorldToBox: vecmath.InverseRows(box), Color: fogColor(n.Fog.Color), Density: min(n.Fog.Density, densestFog), Round: frame.Bit(n.Fog.Round)},
				box.Col(3).Vec3(), (box.Col(0).Len() + box.Col(1).Len() + box.Col(2).Len()) / 2,
			})
		}
	}
	return f.placed
}
