package main

import (
	"cmp"
	"image/color"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
	"github.com/keel/keel/shape"
)

// randomProps adds a lamp and a new mesh, before a camera.
func randomProps(random *rand.Rand, world *scene.Scene, camera scene.Camera) []scene.NodeID {
	ahead := camera.View().Inv()
	box := scene.Node{Mesh: shape.Box(randomMaterial(random), mgl32.Vec3{0.4, 0.4, 0.4}), Transform: ahead.Mul4(mgl32.Translate3D(0.5, 0, -2))}
	box.Appearance = pick(random, scene.Appearance{}, scene.Appearance{Material: randomMaterial(random)},
		scene.Appearance{Tint: mgl32.Vec4{1, 0, 0, 1}, Outline: color.NRGBA{255, 200, 0, 255}}, scene.Appearance{NoShadow: true})
	lamp := scene.Node{Light: scene.Light{Kind: pick(random, scene.Point, scene.Spot), Intensity: 5, Bounce: true}, Transform: ahead}
	return []scene.NodeID{world.Add(box), world.Add(lamp)}
}

func randomMaterial(random *rand.Rand) *scene.Material {
	m := scene.NewMaterial()
	m.BaseColor, m.Roughness = mgl32.Vec4{random.Float32(), random.Float32(), random.Float32(), 0.5}, random.Float32()
	m.AlphaMode = pick(random, scene.AlphaOpaque, scene.AlphaMask, scene.AlphaBlend)
	m.Metallic, m.Transmission = pick[float32](random, 0, 0, 1), pick[float32](random, 0, 0, 0, 1)
	m.Emissive = m.BaseColor.Vec3().Mul(pick[float32](random, 0, 0, 20))
	return m
}

func remove(world *scene.Scene, nodes ...scene.NodeID) (err error) {
	for _, id := range nodes {
		err = cmp.Or(err, world.Remove(id))
	}
	return err
}
