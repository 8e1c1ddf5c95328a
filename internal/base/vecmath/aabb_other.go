//go:build !amd64

package vecmath

func addTransformed(b, local *AABB, r *Rows) { addTransformedInGo(b, local, r) }
