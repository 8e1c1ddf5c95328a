package scene_test

import (
	"fmt"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

func TestValidate(t *testing.T) {
	for want, spoil := range map[string]func(*scene.Primitive){
		"<nil>":                                       func(*scene.Primitive) {},
		"it has 2 normals for 4 vertices":             func(p *scene.Primitive) { p.Normals = p.Normals[:2] },
		"it has 5 colours for 4 vertices":             func(p *scene.Primitive) { p.Colors = make([]mgl32.Vec4, 5) },
		"it has 1 joint influences for 4 vertices":    func(p *scene.Primitive) { p.Influences[0] = p.Influences[0][:1] },
		"morph target 0 has 3 offsets for 4 vertices": func(p *scene.Primitive) { p.Targets[0].Normals = p.Normals[:3] },
		"topology 3 is unknown":                       func(p *scene.Primitive) { p.Topology = 3 },
		"its 4 indices are not a multiple of 3":       func(p *scene.Primitive) { p.Indices = p.Indices[:4] },
		"it has 4 vertices and no indices":            func(p *scene.Primitive) { p.Indices = nil },
		"index 4 is past its 4 vertices":              func(p *scene.Primitive) { p.Indices[5] = 4 },
	} {
		p := butterfly()
		spoil(&p)
		if got := fmt.Sprint(p.Validate()); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
