package stage

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/water"
	"github.com/keel/keel/scene"
)

func TestWaterIsARectangleOrReplacesAMaterial(t *testing.T) {
	t.Setenv("PATH", "") // It needs no compiler.
	s := staged(t, mane+`
[[water]]
size = [8, 4]
position = [0, -1, 0]
wave-height = 0.3
wavelength = 5
direction = [0, 2]
color = [0.1, 0.2, 0.05]
clarity = 1
[[water]]
material = "Mane"`)
	pool, want := named(s, "Water")[0], water.Options{WaveHeight: 0.3, Wavelength: 5, Direction: mgl32.Vec2{0, 1}, Color: mgl32.Vec3{0.1, 0.2, 0.05}, Clarity: 1}.Material()
	wantNear(t, "its box", pool.Mesh.Primitives[0].Bounds().Transformed(pool.Transform), scene.Box{Min: mgl32.Vec3{-4, -1, -2}, Max: mgl32.Vec3{4, -1, 2}})
	if got := pool.Mesh.Primitives[0].Material; *got != *want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if !slices.ContainsFunc(named(s, "Body")[0].Mesh.Primitives, func(p scene.Primitive) bool { return p.Material.Name == "Mane" && p.Material.Shader == want.Shader }) {
		t.Error("the model's material is not water")
	}
	for text, want := range map[string]string{
		"":                                      `it needs size or material`,
		"material = 'Pond'":                     `no model has a material "Pond"`,
		"material = 'Pond'\nrotation = [0,1,0]": "rotation needs a size",
		"size = [1, 0]":                         "size is [1, 0]",
	} {
		if err := (Options{}).newLoader("testdata/my.toml").load("[[water]]\n" + text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
