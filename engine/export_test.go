package engine

import (
	"testing"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/scene"
)

// DrawReference draws a scene for its reference image. Without one, it draws everything().
func DrawReference(t *testing.T, world *scene.Scene, camera scene.Camera, frames int, changes string) *hdr.Image {
	s := shot{world: world, camera: camera}
	if world == nil {
		s = everything()
	}
	s.width, s.height, s.frames = 192, 108, frames
	return s.using(campaign(changes)).draw(t)
}

// OnTheTestsDevice spares an example the compiling of shaders.
func OnTheTestsDevice(config Config) Config {
	config.Share, config.Settings = shared, plain()
	return config
}
