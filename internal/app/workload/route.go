package workload

import "github.com/keel/keel/scene"

// Route is the camera's part of a workload. It leaves the world as it is.
type Route struct {
	Timeline
	shots []shot
}

// NewRoute plans shots through a scene's cameras, or else within or around it, for a screen of
// the given width over height.
func NewRoute(world *scene.Scene, aspect float32, frames int) Route {
	return newRoute(world, newObstacles(world), nil, aspect, frames)
}

func newRoute(world *scene.Scene, solid obstacles, start *scene.Camera, aspect float32, frames int) Route {
	shots := planShots(world, solid, start, aspect)
	return Route{Timeline{Frames: frames, views: len(shots)}, shots}
}

// Camera returns the view at a moment.
func (r *Route) Camera(m Moment) scene.Camera {
	camera := r.shots[m.Shot].at(m.Along)
	camera.Cut = m.Cut
	return camera
}
