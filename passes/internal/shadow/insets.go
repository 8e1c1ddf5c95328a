package shadow

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/scene"
)

// assignSunShadows decides how each object with shadows of its own hides the sun. The largest on
// the screen get inset maps; the rest fall back on capsules, and then on the cascades.
func (a *atlas) assignSunShadows() {
	a.ranked, a.capsules = a.ranked[:0], slices.Grow(a.capsules[:0], len(a.Scene.Casters))
	for _, c := range a.Scene.Casters {
		a.ranked = append(a.ranked, rankedCaster{c, a.prominence(c)})
	}
	slices.SortFunc(a.ranked, func(x, y rankedCaster) int { return cmp.Or(cmp.Compare(y.prominence, x.prominence), x.Index-y.Index) })
	insets, capsules := min(a.Settings.InsetShadows, a.possible-a.firstLocal()), spirv.MaxCapsules
	for _, c := range a.ranked {
		var way uint32 = spirv.InCascades
		if n := c.Capsules; a.Settings.CapsuleShadows && n > 0 && n <= capsules {
			way, capsules = spirv.InNoMap, capsules-n
		}
		hasCapsules := way == spirv.InNoMap
		if c.Shadows&scene.InsetShadow != 0 && insets > 0 && c.Bounds.Radius() > 0 {
			way, insets = cascades, insets-1 // Its map is chosen below.
		}
		if (way == spirv.InCascades) != (a.sunMaps[c.Index] == spirv.InCascades) { // It enters or leaves them.
			for i := range a.firstLocal() {
				a.maps[i].holds = mgl32.Mat4{}
			}
		}
		if a.sunMaps[c.Index] = way; hasCapsules {
			a.capsules = append(a.capsules, frame.CapsuleCaster{Caster: c.Caster, BlocksSun: way == spirv.InNoMap})
		}
	}
	// Maps go out in the objects' own order, so that a change of rank alone redraws none.
	next := a.firstInset()
	for _, c := range a.Scene.Casters {
		if a.hasInset(c) {
			if m := &a.maps[next]; m.only != c {
				m.only, m.holds = c, mgl32.Mat4{}
			}
			a.sunMaps[c.Index] = uint32(next)
			next++
		}
	}
	a.insetsInUse = next - a.firstInset()
	for i := next; i < len(a.maps); i++ {
		a.maps[i].only = nil
	}
}

type rankedCaster struct {
	*gpuscene.Caster
	prominence float32
}

func (a *atlas) hasInset(c *gpuscene.Caster) bool { return a.sunMaps[c.Index] >= cascades }

// prominence is about the largest angle that an object spans from any camera.
func (a *atlas) prominence(c *gpuscene.Caster) (most float32) {
	center, radius := c.Bounds.Center(), c.Bounds.Radius()
	for _, v := range a.Views {
		if v.Off {
			continue
		}
		size := radius / max(center.Sub(v.Camera.Eye).Len(), radius, 1e-9)
		if !v.Frustum.TouchesSphere(center, 3*radius) {
			size /= 8 // At most the end of a long shadow is in view.
		}
		most = max(most, size)
	}
	if a.hasInset(c) {
		most *= 1.25 // So that two objects of equal rank do not keep trading a map.
	}
	return most
}

// aimInsets fits a map of the sun's to each object that has one.
func (a *atlas) aimInsets() {
	for i := a.firstInset(); a.sun >= 0 && i < a.firstInset()+a.insetsInUse; i++ {
		bounds, size := a.maps[i].only.Bounds, a.views[i].Size
		margin := size / (size - 4*float32(filterRadius(&a.Settings))) // The filter finds nothing at the edges.
		radius := roundUp(bounds.Radius()*margin, 4)
		a.aim(i, a.sunToClip(i, bounds.Center(), radius), a.allOf(i), 2*radius, a.toSun.Vec4(0), &a.Scene.Lights[a.sun])
	}
}
