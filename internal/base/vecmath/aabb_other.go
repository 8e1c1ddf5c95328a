//go:build !amd64

package vecmath

func addEach(b, local *AABB, first *Rows, mask uint64) { addEachInGo(b, local, first, mask) }
