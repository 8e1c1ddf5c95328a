// Package spirv holds the data that Go shares with the GLSL in shaders/, and the compiled form of the
// shaders there, which evaluate materials. A feature keeps what only it needs in its own folder.
//
// The files *_layout.go are the one source of those types: go generate turns them into
// shaders/layout.glsl, and refuses a struct that the two languages would lay out differently.
package spirv

import "github.com/keel/keel/internal/base/vecmath"

//go:generate go -C ../../.. run ./tools/shadergen

// SetBox sets that of one of its children. The far sides move out, so that a ray which runs along one is inside.
func (n *TreeNode) SetBox(slot int, box vecmath.AABB) {
	for axis := range 3 {
		n.Sides[2*axis][slot], n.Sides[2*axis+1][slot] = box.Min[axis], box.Max[axis]+min(max(vecmath.Abs(box.Max[axis])*2e-7, 1e-15), 1e30)
	}
}

// Bound sets a box to the triangle's.
func (t *RayTriangle) Bound(box *vecmath.AABB) {
	for axis := range 3 {
		box.Min[axis], box.Max[axis] = min(t.A[axis], t.B[axis], t.C[axis]), max(t.A[axis], t.B[axis], t.C[axis])
	}
}
