package meshlet

import "testing"

var Torus = torus

// Check returns the number of indices at the coarsest.
func Check(t *testing.T, m Mesh) int {
	b := build(m, rigid)
	checkLayout(t, m, b)
	checkBounds(t, b)
	if len(m.Indices) < 3*5000 { // brute force is quadratic
		checkBorders(t, m, b)
		checkError(t, b)
	}
	return len(b.coarsest())
}
