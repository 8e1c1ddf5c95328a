package gbuffer_test

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/gbuffer"
)

func Example() {
	texel := gbuffer.Pack(gbuffer.Surface{Model: gbuffer.DefaultLit, Normal: mgl32.Vec3{0, 1, 0}, Roughness: 0.4})
	fmt.Println(texel.B[2], gbuffer.Unpack(texel).Roughness)
	// Output: 102 0.4
}
