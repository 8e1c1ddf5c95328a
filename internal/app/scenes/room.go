package scenes

import (
	"context"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/lighting"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/shape"
)

// room is lit only through its window, and is small enough to be baked as it is opened.
func room() *scene.Scene {
	s := &scene.Scene{}
	addSunAndSky(s, vec{-1, 0.8, 0.25}.Normalize(), 8)
	addCameras(s, scene.Camera{Name: "door", Eye: vec{1.5, 1.45, 2.3}, Target: vec{-0.5, 0.95, -2}, FieldOfView: 75})
	finish := func(color vec, roughness float32) *scene.Material {
		m := scene.NewMaterial()
		m.BaseColor, m.Metallic, m.Roughness = color.Vec4(1), 0, roughness
		return m
	}
	box := func(name string, m *scene.Material, low, high vec) {
		s.Add(scene.Node{Name: name, Mesh: shape.Box(m, high.Sub(low)), Transform: mgl32.Translate3D(low.Add(high).Mul(0.5).Elem())})
	}
	plaster, oak := finish(vec{0.8, 0.78, 0.74}, 0.9), finish(vec{0.45, 0.28, 0.13}, 0.5)
	box("floor", finish(vec{0.6, 0.55, 0.48}, 0.6), vec{-2.3, -0.3, -2.3}, vec{2.3, 0, 2.8})
	box("ceiling", plaster, vec{-2.3, 2.6, -2.3}, vec{2.3, 2.9, 2.8})
	box("far wall", plaster, vec{-2, 0, -2.3}, vec{2, 2.6, -2})
	box("near wall", plaster, vec{-2, 0, 2.5}, vec{2, 2.6, 2.8})
	box("green wall", finish(vec{0.2, 0.5, 0.35}, 0.9), vec{2, 0, -2.3}, vec{2.3, 2.6, 2.8})
	box("sill", plaster, vec{-2.3, 0, -1.2}, vec{-2, 0.8, 0.6})
	box("lintel", plaster, vec{-2.3, 2.2, -1.2}, vec{-2, 2.6, 0.6})
	box("far pier", plaster, vec{-2.3, 0, -2.3}, vec{-2, 2.6, -1.2})
	box("near pier", plaster, vec{-2.3, 0, 0.6}, vec{-2, 2.6, 2.8})
	box("mullion", oak, vec{-2.2, 0.8, -0.34}, vec{-2.1, 2.2, -0.26})
	box("rug", finish(vec{0.7, 0.1, 0.06}, 1), vec{-1.3, 0, -1.8}, vec{0.3, 0.02, -0.7})
	box("bench", oak, vec{0.4, 0.42, -1.95}, vec{1.8, 0.5, -1.45})
	for _, x := range [...]float32{0.5, 1.6} {
		box("leg", oak, vec{x, 0, -1.9}, vec{x + 0.1, 0.42, -1.5})
	}
	s.Add(scene.Node{
		Name: "ball", Mesh: shape.Sphere(finish(vec{0.85, 0.85, 0.85}, 0.35), 0.3), Transform: mgl32.Translate3D(0.5, 0.3, -0.4),
		Shadows: scene.InsetShadow | scene.CapsuleShadow,
	})
	return s
}

func bake(world *scene.Scene) error {
	baked, _, err := lighting.Options{Density: 10, Samples: 192, ProbeSpacing: 0.8}.Bake(context.Background(), world)
	if err != nil {
		return err
	}
	return baked.Apply(world)
}
