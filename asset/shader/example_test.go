package shader_test

import (
	"log"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/shader"
	"github.com/keel/keel/scene"
)

func ExampleLoad() {
	ember, err := shader.Load("cooked/ember.kshader")
	if err != nil {
		log.Fatal(err)
	}
	m := scene.NewMaterial()
	m.Shader, m.AlphaMode = ember, scene.AlphaMask
	m.ShaderParameters[0] = mgl32.Vec4{8, 1.6, 0.2, 0.15}
}
