// Package meshlet splits a triangle mesh into clusters, the unit of culling, and simplifies those
// into a hierarchy, from which each part of the mesh can be drawn at its own level of detail.
//
// Neighbouring clusters are grouped, a group is simplified to half with its border in place, and the
// result is split into new clusters, the group's parents. Those are grouped afresh, across the old borders.
//
// The same mesh always gives the same result, on any number of cores, and calls share no state.
//
// A cluster is drawn when its own error would not show and that of its parents would. Those on both sides of a
// border decide by the same numbers, so no crack opens. The error bounds the distance from the original surface. It
// also counts how far textures slide, and estimates what normals and colours lose.
//
// Open borders stay, since another mesh may meet them. Seams and hard edges are simplified along their length, and
// give way at their ends once a texture may slide by a whole edge, so faceted meshes have levels too. Loose pieces
// in a masked or double-sided material count as foliage: neighbours merge in pairs into one piece with the area of
// both, so that a crown keeps its bulk. A skinned or translucent primitive has one level at a time.
package meshlet
