package shadow

import (
	"github.com/go-gl/mathgl/mgl32"
)

// CasterDraw is the constants of a solid draw into a shadow map. The sides are its CullView's, by component.
type CasterDraw struct {
	WorldToClip         mgl32.Mat4
	SideX, SideY, SideW mgl32.Vec4
}
