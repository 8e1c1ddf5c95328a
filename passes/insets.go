package passes

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/scene"
)

// assignSunShadows decides how each object with shadows of its own hides the sun. The largest on
// the screen get inset maps; the rest fall back on capsules, and then on the cascades.
func (f *frame) assignSunShadows() {
	a := &f.atlas
	a.ranked, a.withCapsules = a.ranked[:0], slices.Grow(a.withCapsules[:0], len(f.world.Casters))
	for _, c := range f.world.Casters {
		a.ranked = append(a.ranked, rankedCaster{c, f.prominence(c)})
	}
	slices.SortFunc(a.ranked, func(x, y rankedCaster) int { return cmp.Or(cmp.Compare(y.prominence, x.prominence), x.Index-y.Index) })
	insets, capsules := min(f.Settings.InsetShadows, a.possible-cascades), spirv.MaxCapsules
	for _, c := range a.ranked {
		var way uint32 = spirv.InCascades
		if n := c.Capsules; f.hasCapsuleShadows() && n > 0 && n <= capsules {
			way, capsules, a.withCapsules = spirv.InNoMap, capsules-n, append(a.withCapsules, c.Caster)
		}
		if c.Shadows&scene.InsetShadow != 0 && insets > 0 && c.Bounds.Radius() > 0 {
			way, insets = cascades, insets-1 // Its map is chosen below.
		}
		if (way == spirv.InCascades) != (a.sunMaps[c.Index] == spirv.InCascades) { // It enters or leaves them.
			for i := range cascades {
				a.maps[i].holds = mgl32.Mat4{}
			}
		}
		a.sunMaps[c.Index] = way
	}
	// Maps go out in the objects' own order, so that a change of rank alone redraws none.
	next := f.firstInset()
	for _, c := range f.world.Casters {
		if a.hasInset(c) {
			if m := &a.maps[next]; m.only != c {
				m.only, m.holds = c, mgl32.Mat4{}
			}
			a.sunMaps[c.Index] = uint32(next)
			next++
		}
	}
	a.insets = next - f.firstInset()
	for i := next; i < len(a.maps); i++ {
		a.maps[i].only = nil
	}
}

type rankedCaster struct {
	*gpuscene.Caster
	prominence float32
}

func (a *shadowAtlas) hasInset(c *gpuscene.Caster) bool { return a.sunMaps[c.Index] >= cascades }

// prominence is about the angle that an object spans from the camera.
func (f *frame) prominence(c *gpuscene.Caster) float32 {
	bounds := c.Bounds
	size := bounds.Radius() / max(bounds.Center().Sub(f.eye.position).Len(), bounds.Radius(), 1e-9)
	if f.atlas.hasInset(c) {
		size *= 1.25 // So that two objects of equal rank do not keep trading a map.
	}
	if !f.eye.frustum.touchesSphere(bounds.Center(), 3*bounds.Radius()) {
		size /= 8 // At most the end of a long shadow is in view.
	}
	return size
}

// aimInsets fits a map of the sun's to each object that has one.
func (f *frame) aimInsets() {
	if f.constants.ToSun == (mgl32.Vec3{}) {
		return
	}
	f.constants.FirstInset, f.constants.Insets = uint32(f.firstInset()), uint32(f.atlas.insets)
	for i := f.firstInset(); i < f.firstInset()+f.atlas.insets; i++ {
		bounds, size := f.atlas.maps[i].only.Bounds, f.atlas.views[i].Size
		margin := size / (size - 4*float32(f.shadowFilterRadius())) // The filter finds nothing at the edges.
		radius := roundUp(bounds.Radius()*margin, 4)
		f.aim(i, f.sunToClip(i, bounds.Center(), radius), f.atlas.allOf(i), 2*radius, f.constants.ToSun.Vec4(0))
	}
}
