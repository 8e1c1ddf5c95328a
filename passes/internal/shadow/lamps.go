package shadow

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/scene"
)

// lamp is the maps of a point or spot light.
type lamp struct {
	node         int
	first, count int
	importance   float32 // The most in any view.
}

// facesOf returns how many shadow maps a light takes. One cannot cover a wide spot well.
func facesOf(l *gpuscene.Light) int {
	if l.OuterAngle > math.Pi/2.8 {
		return len(frame.CubeFaces)
	}
	return 1
}

// aimLamps deals the atlas's small maps out to the most important point and spot lights.
func (a *atlas) aimLamps() {
	lights := a.Scene.Lights
	a.lamps, a.byRank = slices.Grow(a.lamps, max(len(lights)-len(a.lamps), 0))[:len(lights)], slices.Grow(a.byRank[:0], len(lights))
	for i := range lights {
		l, was, seen := &lights[i], a.lamps[i], false
		now := lamp{node: l.Node}
		for _, v := range a.Views {
			if l.CastsShadow && l.Kind != scene.Directional && v.Frustum.TouchesSphere(l.Center, l.Radius) {
				now.importance, seen = max(now.importance, v.Importance(l)), true
			}
		}
		if was.node == l.Node && was.count > 0 && !a.Scene.Replaced {
			now.importance *= 1.5 // So that two lights of equal rank do not keep trading a shadow.
		}
		if a.lamps[i] = now; seen {
			a.byRank = append(a.byRank, i)
		}
	}
	slices.SortFunc(a.byRank, func(x, y int) int { return cmp.Or(cmp.Compare(a.lamps[y].importance, a.lamps[x].importance), x-y) })
	left := min(a.locals, a.possible-a.firstLocal()-a.insetsInUse)
	for _, i := range a.byRank {
		if faces := facesOf(&lights[i]); faces <= left {
			a.lamps[i].count, left = faces, left-faces
		}
	}
	// Maps go out in the lights' own order, so that a change of rank alone redraws none.
	next := a.firstLocal()
	for i := range a.lamps {
		if maps := &a.lamps[i]; maps.count > 0 {
			maps.first, next = next, next+maps.count
			a.aimLight(&lights[i], maps.first)
		}
	}
	a.localsInUse = next - a.firstLocal()
}

func (a *atlas) aimLight(l *gpuscene.Light, first int) {
	directions, slope := frame.CubeFaces[:], float32(1)
	if facesOf(l) == 1 {
		directions, slope = []mgl32.Vec3{l.Direction}, float32(math.Tan(l.OuterAngle))
	}
	size := a.views[first].Size
	slope *= size / (size - 2*float32(filterRadius(&a.Settings)+2)) // Room for the filter at the edges.

	for i, direction := range directions {
		a.aim(first+i, l.ToClip(direction, slope), a.allOf(first), 2*slope, l.Position.Vec4(1), l)
	}
}
