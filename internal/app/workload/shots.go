package workload

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

// Four shots show every kind of spike. Past eight, calibrating each would take too long.
const fewestShots, mostShots = 4, 8

var up = mgl32.Vec3{0, 1, 0}

// A shot glides from its camera along travel, and keeps looking at the same point.
type shot struct {
	camera scene.Camera
	travel mgl32.Vec3
}

func (s *shot) at(along float32) scene.Camera {
	c := s.camera
	c.Eye = c.Eye.Add(s.travel.Mul(along))
	return c
}

func planShots(world *scene.Scene, solid obstacles, start *scene.Camera, aspect float32) []shot {
	views := planViews(world, solid, start, aspect)
	shots := make([]shot, min(max(len(views), fewestShots), mostShots))
	for i := range shots {
		side := float32(1 - (i%len(views)+i/len(views))%2*2) // A view's second shot goes the other way.
		shots[i] = glide(views[i%len(views)], solid, side)
	}
	return shots
}

// planViews returns the scene's cameras, or else views from within or around it.
func planViews(world *scene.Scene, solid obstacles, start *scene.Camera, aspect float32) []scene.Camera {
	views := world.Cameras()
	for i := range views {
		views[i] = views[i].Fit(aspect).From(solid.origin)
	}
	if start != nil {
		start = new(start.From(solid.origin))
	}
	bounds := world.BoundsFrom(scene.NodeID{}, solid.origin)
	switch {
	case len(views) > 0 && start == nil:
		return views
	case len(views) > 0:
		return append([]scene.Camera{*start}, slices.DeleteFunc(views, func(c scene.Camera) bool { return c == *start })...)
	case start != nil && solid.enclose(start.Eye):
		return viewsWithin(*start, solid, bounds)
	case start != nil:
		return viewsAround(*start)
	}
	// About eye height in a building of two or three storeys.
	middle := bounds.Center()
	middle[1] = bounds.Min.Y() + 0.2*(bounds.Max.Y()-bounds.Min.Y())
	if solid.enclose(middle) {
		return viewsWithin(longestView(middle, solid).Fit(aspect), solid, bounds)
	}
	return viewsAround(world.Overview(aspect).From(solid.origin))
}

const bearings = 16

func bearing(i int) mgl32.Vec3 {
	sin, cos := math.Sincos(2 * math.Pi * float64(i) / bearings)
	return mgl32.Vec3{float32(cos), 0, float32(sin)}
}

// enclose reports whether a point has a floor under it, and walls that face it on nearly all
// sides. From within a solid object, the surfaces face away.
func (all obstacles) enclose(point mgl32.Vec3) bool {
	walls := 0
	for i := range bearings {
		if all.cast(point, bearing(i)).front {
			walls++
		}
	}
	return walls >= bearings*7/8 && all.cast(point, up.Mul(-1)).front
}

// longestView looks along the longest line from wall to wall through a point.
func longestView(point mgl32.Vec3, solid obstacles) scene.Camera {
	view, longest := scene.Camera{Name: "along", Origin: solid.origin, Eye: point, Target: point.Add(bearing(0))}, float32(0)
	for i := range bearings / 2 {
		way := bearing(i)
		behind, ahead := solid.cast(point, way).distance, solid.cast(point, way.Mul(-1)).distance
		if length := behind + ahead; length > longest && length < miss.distance {
			view.Eye, view.Target = point.Add(way.Mul(0.8*behind)), point.Sub(way.Mul(0.8*ahead))
			view.Target[1] += min(0.06*length, solid.cast(view.Target, up).distance/2)
			longest = length
		}
	}
	return view
}

// viewsWithin stays on, or straight above, the first view's line of sight, which is known to be clear.
func viewsWithin(first scene.Camera, solid obstacles, bounds scene.Box) []scene.Camera {
	sight := first.Target.Sub(first.Eye)
	sight = sight.Mul(min(1, 0.85*solid.cast(first.Eye, sight).distance))
	onSight := func(share float32) mgl32.Vec3 { return first.Eye.Add(sight.Mul(share)) }
	view := func(name string, eye, target mgl32.Vec3) scene.Camera {
		return scene.Camera{Name: name, Origin: first.Origin, Eye: eye, Target: target, FieldOfView: first.FieldOfView, Near: first.Near}
	}
	aside := sight.Cross(up).Mul(0.15)
	headroom := min(solid.cast(onSight(0.2), up).distance, bounds.Max.Y()-onSight(0.2).Y())
	first.Name = cmp.Or(first.Name, "start")
	return []scene.Camera{
		first,
		view("back", onSight(0.9), onSight(0).Sub(aside)),
		view("from above", onSight(0.2).Add(up.Mul(0.5*headroom)), onSight(0.8)),
		view("across", onSight(0.6), onSight(0.25).Add(aside).Add(up.Mul(0.2*headroom))),
	}
}

func viewsAround(first scene.Camera) []scene.Camera {
	views := make([]scene.Camera, 0, 4)
	for i, name := range [...]string{"front", "right", "back", "left"} {
		c := first
		c.Name, c.Eye = name, c.Target.Add(mgl32.Rotate3DY(float32(i)*math.Pi/2).Mul3x1(c.Eye.Sub(c.Target)))
		views = append(views, c)
	}
	return views
}

// glide plans a move towards what a camera looks at and to one side of it, which stops well
// short of any obstacle. It is kept small, so that a shot costs about the same throughout.
func glide(c scene.Camera, solid obstacles, side float32) shot {
	toWorld := c.View().Inv()
	right, ahead := toWorld.Col(0).Vec3(), toWorld.Col(2).Vec3().Mul(-1)
	distance := solid.cast(c.Eye, ahead).distance
	if distance == miss.distance {
		distance = cmp.Or(c.Target.Sub(c.Eye).Len(), 1)
	}
	c.Target = c.Eye.Add(ahead.Mul(distance))
	room := func(way mgl32.Vec3) mgl32.Vec3 { return way.Mul(min(1, 0.5*solid.cast(c.Eye, way).distance)) }
	return shot{c, room(ahead.Mul(0.2 * distance).Add(room(right.Mul(side * 0.2 * distance))))}
}
