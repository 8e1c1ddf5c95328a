// Package meshdraw culls the scene's meshes and draws them, by either rasteriser, for the camera and
// for shadow maps alike.
//
// # Culling
//
// Instances are culled first and then their clusters: against the frustum, by the cone of their normals, and for
// the camera against a depth pyramid. Every test allows for rounding, so culling never changes the image. The first
// stage draws what the last frame saw, and the second whatever else the pyramid of that does not hide, so a wrong
// guess costs only time. With no history, the first stage draws the instances that are large on the screen.
//
// Clusters are stored with the coarsest first, so those that an instance could need are a run from the start, which
// a binary search finds. No tree is walked, since a dispatch for each of its levels would cost a small scene more
// than testing twice the clusters costs a large one. A batch that has too many candidates is drawn with a larger
// error, and a warning. Drawn clusters are numbered by sums over the instances and not by an atomic counter,
// because a triangle's ID settles ties in depth.
//
// # Rasterising
//
// For the hardware, an indirect draw for each batch writes depth and the triangle's number. A draw has its place in
// the list in its instances' numbers, which spares hosts' devices the feature shaderDrawParameters. Shadow maps
// are drawn from near to far, and the sun's cascades have occlusion culling too. In compute, that test costs as much as it saves.
//
// In compute, triangles go into a buffer of depth and ID by 64-bit atomic maximum. Vertices snap to 1/256 of a
// pixel, edges are tested in integers under the top-left rule, and a shared edge is clipped alike on both sides, so
// closed meshes have no cracks. A thread draws a small triangle itself. A large solid one goes to a list, which a
// work group for each tile draws with depth in registers, and the rest are queued as strips. All three give the same
// bits. If the queue is full, the frame loses nothing, but can be many times slower.
//
// A cut-out's alpha test reads no mips. No alpha in a mip is right for every cutoff, vertex alpha and filter, and
// this way shadows have the holes that rays find.
package meshdraw
