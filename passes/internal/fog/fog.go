// Package fog lights the scene's fog, in a grid of froxels.
//
// Half of the grid's slices lie within 16 m, and it ends 4 km from the camera, which is where the sky is. Densities
// are integrated in closed form. Surfaces, layers and particles each read it at their own depth. Only shadows have
// a history, so a moving lamp or volume leaves no trail.
package fog

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/scene"
)

type state struct {
	air    Air
	inView []*placedVolume // Nearest first, if there are too many.
	packed []Volume
	drawn  int // The last frame that had fog.
}

var tooMany = fmt.Sprintf("over %d volumes of fog are in view, so the farthest are not drawn", MaxVolumes)

// Add returns what lies between the eye and the far end of each froxel, for fog.glsl to read.
func Add(b *frame.Builder, s frame.Surfaces, lights frame.Lights, around frame.Environment) graph.Image {
	if !b.Settings.Fog || !b.ShowsColor() {
		return b.White()
	}
	// The columns of froxels do not follow the scale, so neither does the history.
	const pixels, most = 12, 8192 / spirv.FogSlices
	down := min(max(b.Height/pixels, 12), most)
	size := graph.Size{Width: down * spirv.FogSlices, Height: min(max(down*b.Width/b.Height, 2), 4*most)}
	lastSunlit, sunlit := b.Graph.ImageHistory("FogSunlit", gpu.RG16, size)
	froxels := b.Image("Fog", gpu.RGBA16F, size)

	v, own, all, lost := b.View, frame.PerView[state](b.View), frame.PerScene[volumes](b.View.Context), frame.Lost(b, lastSunlit)
	b.OnUpdate(func() { own.update(v, all.follow(v.Context), lost()) })
	b.Tagged(frame.Weather).Compute("fog", graph.Main, fogShader{
		Surfaces: s, Lights: lights, Environment: around, Volumes: frame.List(b, "FogVolumes", 0, &own.packed), LastSunlit: lastSunlit, Sunlit: &sunlit, Froxels: &froxels,
		Push: func() Air { return own.air },
	}).When(func() bool { return v.Has(spirv.FeatureFog) })
	return froxels
}

func (s *state) update(v *frame.View, all []placedVolume, lost bool) {
	air := airOf(&v.Source.Fog)
	air.Height = float32(float64(air.Height) - v.Scene.Origin.Y())
	if s.air.Volumes, s.air.Continues = 0, 0; air != s.air {
		v.Unsettle()
	}
	s.air, s.inView, s.packed = air, slices.Grow(s.inView[:0], len(all)), slices.Grow(s.packed[:0], MaxVolumes)
	for i := range all {
		if v.Frustum.TouchesSphere(all[i].center, all[i].radius) {
			s.inView = append(s.inView, &all[i])
		}
	}
	if len(s.inView) > MaxVolumes {
		gap := func(to *placedVolume) float32 { return to.center.Sub(v.Camera.Eye).Len() - to.radius }
		slices.SortStableFunc(s.inView, func(a, b *placedVolume) int { return cmp.Compare(gap(a), gap(b)) })
		s.inView = s.inView[:MaxVolumes]
		v.Warn(tooMany)
	}
	for _, volume := range s.inView {
		s.packed = append(s.packed, volume.Volume)
	}
	s.air.Volumes = uint32(len(s.packed))
	s.air.Continues = frame.Bit(s.drawn == v.Counts.Frame-1 && !lost && v.Constants.History != spirv.HistoryNone && v.Settings.TAA)
	if v.Enable(spirv.FeatureFog, air.Density > 0 || len(s.packed) > 0); v.Has(spirv.FeatureFog) {
		s.drawn = v.Counts.Frame
	}
}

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

func fogColor(c mgl32.Vec3) mgl32.Vec3 {
	c = cmp.Or(c, mgl32.Vec3{1, 1, 1})
	return vecmath.Saturate3(c)
}

func airOf(source *scene.Fog) Air {
	return Air{
		Color: fogColor(source.Color), Density: vecmath.ClampOrZero(source.Density, 0, densestFog), Anisotropy: vecmath.ClampOrZero(source.Anisotropy, -0.95, 0.95),
		Height: vecmath.ClampOrZero(source.Height, -farthest, farthest), Falloff: vecmath.ClampOrZero(source.Falloff, 0, farthest),
	}
}

func (f *volumes) follow(c *frame.Context) []placedVolume {
	if nodes := &c.Scene.FogVolumes; f.revision != nodes.Revision {
		f.placed, f.revision = f.placed[:0], nodes.Revision
		for n, box := range nodes.Shown(c.Scene) {
			f.placed = append(f.placed, placedVolume{
				Volume{WorldToBox: vecmath.InverseRows(box), Color: fogColor(n.Fog.Color), Density: min(n.Fog.Density, densestFog), Round: frame.Bit(n.Fog.Round)},
				box.Col(3).Vec3(), (box.Col(0).Len() + box.Col(1).Len() + box.Col(2).Len()) / 2,
			})
		}
	}
	return f.placed
}
