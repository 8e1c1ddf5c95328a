// Package fog lights the scene's fog, in a grid of froxels.
package fog

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
)

type state struct {
	air    Air
	inView []*placedVolume // Nearest first, if there are too many.
	packed []Volume
	drawn  int // The last frame that had fog.
}

var tooMany = fmt.Sprintf("over %d volumes of fog are in view, so the farthest are not drawn", MaxVolumes)

// Add returns what lies between the eye and the far end of each froxel, for fog.glsl to read.
func Add(b *frame.Builder, lights frame.Lights, around frame.Environment) graph.Image {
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
	b.Tagged(frame.Weather).Compute("fog", graph.Async, fogShader{
		Lights: lights, Environment: around, Volumes: frame.List(b, "FogVolumes", 0, &own.packed), LastSunlit: lastSunlit, Sunlit: &sunlit, Froxels: &froxels,
		Push: func() Air { return own.air },
	}).When(func() bool { return v.Has(spirv.FeatureFog) })
	return froxels
}

func (s *state) update(v *frame.View, all []placedVolume, lost bool) {
	air := airOf(&v.Source.Fog)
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
