package translucency

import (
	"slices"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/scene"
)

// items is the translucent surfaces in a view.
type items struct {
	// runs has those of triangles, then of lines, then of points. Each kind starts at its firstRun.
	runs     []Run
	firstRun [scene.Points + 2]int
	custom   []*gpuscene.Batch // Those with shaders of their own.
	solid    bool              // Some surface may stand in the G-buffer.
	glass    bool              // Some surface transmits.
	volumes  bool              // Some glass has a thickness.
	// plain says that the shorter shaders will do for all the standard materials.
	plain bool
}

func (s *items) some() bool { return len(s.runs) > 0 }

func (s *items) update(v *frame.View) {
	*s = items{runs: s.runs[:0], custom: slices.Delete(s.custom, 0, len(s.custom)), plain: true}
	all := 0
	for topology := range scene.Points + 1 {
		for _, b := range v.Scene.Batches {
			if b.Deferred() || b.Topology != topology {
				continue
			}
			before := len(s.runs)
			v.Scene.DrawItems(b, func(item gpuscene.DrawItem) {
				if all += (item.Primitives() + RunLength - 1) / RunLength; item.Layers&^v.Constants.IgnoredLayers != 0 && v.Frustum.Touches(item.Bounds) {
					s.add(v, &item)
				} else if v.Device.Defers() { // Compiling both shaders would take far longer than the shorter could save.
					s.plain = s.plain && isPlain(&item)
				}
			})
			if s.custom = slices.Grow(s.custom, len(v.Scene.Batches)-len(s.custom)); b.Program != nil && len(s.runs) > before {
				s.custom = append(s.custom, b)
			}
		}
		s.firstRun[topology+1] = len(s.runs)
	}
	s.runs = slices.Grow(s.runs, all-len(s.runs)) // So that no later view has to grow it.
	v.Enable(spirv.FeatureLayers, s.some())
}

func (s *items) add(v *frame.View, item *gpuscene.DrawItem) {
	m, run := item.Material, Run{Group: item.Group}
	if item.Topology == scene.Triangles {
		item.Simplify(allowedError(v, item.Bounds))
		// A volume is only seen from outside.
		if !m.DoubleSided || m.Transmits() && m.Thickness > 0 {
			run.Hidden = 1 - 2*int32(frame.Bit(item.Is(spirv.BatchMirrored)))
		}
		takesRays := !item.Is(spirv.BatchUnlit) && m.Hair == nil
		v.Enable(spirv.FeatureFrontLayer, takesRays && v.Has(spirv.FeatureGI) && mayBeGlossy(m))
		v.Enable(spirv.FeatureFrontShadows, takesRays && v.Has(spirv.FeatureTracedShadows))
		v.Counts.Triangles += item.Primitives()
		s.solid = s.solid || mayBeSolid(m)
	}
	s.plain, s.glass = s.plain && isPlain(item), s.glass || m.Transmits()
	s.volumes = s.volumes || m.Transmits() && m.Thickness > 0
	v.Enable(spirv.FeatureRefraction, v.Settings.Refraction && mayRefract(m))
	for first := 0; first < item.Primitives(); first += RunLength {
		run.FirstIndex, run.Count = item.FirstIndex+uint32(first*item.Corners()), uint32(min(item.Primitives()-first, RunLength))
		s.runs = append(s.runs, run)
	}
}

// allowedError is the length that spans detail-error pixels at a box's nearest, in a corner of the picture, where perspective stretches it most.
func allowedError(v *frame.View, box scene.Box) float32 {
	c, w := &v.Constants, v.Constants.WorldToClip.Row(3)
	nearest := w[3]
	for axis := range 3 {
		nearest += min(w[axis]*box.Min[axis], w[axis]*box.Max[axis])
	}
	if c.Far == 0 {
		nearest /= c.Unproject.Vec3(1).Len()
	}
	return c.DetailError * nearest
}

const (
	roughestGlossy = 0.45 // Where tracedShare in shaders/environment.glsl ends.
	roughestClear  = 0.03 // It blurs by less than half a pixel at 8K.
)

func isPlain(item *gpuscene.DrawItem) bool {
	return item.Program != nil || item.Plain && !item.Is(spirv.BatchUnlit)
}

func mayBeGlossy(m *gpuscene.Material) bool {
	return m.Roughness < roughestGlossy || m.ClearCoat > 0 || m.MetallicRoughnessMap.Image != nil || m.SpecularGlossiness || m.Shader != nil
}

func mayRefract(m *gpuscene.Material) bool {
	return m.Transmits() && (m.Thickness > 0 || m.Roughness > roughestClear || m.NormalMap.Image != nil || m.SpecularGlossiness || m.Shader != nil)
}

// mayBeSolid is false if isSolid in shaders/fragment_surface.glsl is for all its fragments.
func mayBeSolid(m *gpuscene.Material) bool {
	return (!m.Transmits() || m.Thickness > 0) && (m.AlphaMode != scene.AlphaBlend || m.BaseColor[3] > 0.99)
}
