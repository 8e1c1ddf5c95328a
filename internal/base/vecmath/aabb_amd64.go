package vecmath

// addTransformed gives the bits that addTransformedInGo does. Go does not vectorise, and that one
// would take nearly half of the time of following a move.
//
//go:noescape
func addTransformed(b, local *AABB, r *Rows)
