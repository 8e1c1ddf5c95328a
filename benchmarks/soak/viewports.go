package main

import (
	"image"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

// viewports are those of an episode, with the mirrors and monitors that show them.
type viewports struct {
	all   []engine.Viewport
	panes []scene.NodeID
}

// randomViewports has one in most episodes, and the most in few, since each costs nearly a frame.
func randomViewports(random *rand.Rand, world *scene.Scene, output image.Point) viewports {
	v := viewports{all: make([]engine.Viewport, 1)}
	if random.IntN(4) > 0 {
		return v
	}
	v.all[0].Area = pick(random, image.Rectangle{}, randomArea(random, output))
	for range pick(random, 1, 1, 1, 1, 2, 2, 3, frame.MaxViews-1) {
		other, m := engine.Viewport{Area: randomArea(random, output)}, scene.NewMaterial()
		switch random.IntN(3) {
		case 0:
			m.Roughness = 0
			other.Mirror = v.addPane(world, m)
		case 1:
			other = engine.Viewport{Texture: image.NewNRGBA(image.Rectangle{Max: randomSize(random, output)})}
			m.Emissive, m.EmissiveMap.Image = mgl32.Vec3{0.5, 0.5, 0.5}, other.Texture
			v.addPane(world, m)
		}
		v.all = append(v.all, other)
	}
	return v
}

func randomArea(random *rand.Rand, output image.Point) image.Rectangle {
	size := randomSize(random, output)
	return image.Rectangle{Max: size}.Add(image.Pt(random.IntN(output.X-size.X+1), random.IntN(output.Y-size.Y+1)))
}

func (v *viewports) addPane(world *scene.Scene, m *scene.Material) scene.NodeID {
	id := world.Add(scene.Node{Mesh: meshgen.Mesh(m, meshgen.Quad(mgl32.Vec3{}, mgl32.Vec3{0.4, 0, 0}, mgl32.Vec3{0, 0.4, 0}))})
	v.panes = append(v.panes, id)
	return id
}

// cut puts the panes before a camera, and turns some viewports off.
func (v *viewports) cut(random *rand.Rand, world *scene.Scene, camera scene.Camera) error {
	for i := 1; i < len(v.all); i++ {
		v.all[i].Off = random.IntN(5) == 0
	}
	for i, id := range v.panes {
		if err := world.Teleport(id, camera.View().Inv().Mul4(mgl32.Translate3D(0.5*float32(i)-1, -0.3, -3-0.1*float32(i)))); err != nil {
			return err
		}
	}
	return nil
}

// follow gives the first viewport a camera. The others look about from its eye.
func (v *viewports) follow(camera scene.Camera) []engine.Viewport {
	for i := range v.all {
		v.all[i].Camera = camera
		camera.Target = camera.Eye.Add(mgl32.Rotate3DY(1).Mul3x1(camera.Target.Sub(camera.Eye)))
	}
	return v.all
}
