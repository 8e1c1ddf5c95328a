package engine

import "github.com/go-gl/mathgl/mgl32"
import "github.com/keel/keel/internal/shapes"

func everything() shot {
	s := yard()
	box := place(s.world, matte(grey(0.5)), shapes.Box(1, 1, 1), 0, 0, 0)
	s.before = func(frame int, s *shot) {
		s.camera.Eye[0] = 0.5 + 0.02*float32(frame)
		_ = s.world.Move(box, mgl32.Translate3D(0.01*float32(frame), 1, 0))
	}
	return s
}
