package vecmath

// addEach gives the bits that addEachInGo does, for a mask that is not zero. Go does not vectorise, and that one
// would take nearly half of the time of following a move.
//
//go:noescape
func addEach(b, local *AABB, first *Rows, mask uint64)
