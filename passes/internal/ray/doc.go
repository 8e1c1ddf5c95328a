// Package ray keeps the scene ready for rays: its trees, and the sources of light that rays are aimed at.
//
// shaders/rays.glsl has closestHit and transmittance. Both are watertight, and see the holes of cut-outs.
//
// # Keel's own trees
//
// Each mesh has a four-wide tree, under a tree of the instances, and the GPU fits that of a deformed instance to
// each new pose. Instances that have a mesh to themselves and have never moved share one tree, since a building is
// often a mesh for each material. Those that have moved or are new lie in a small tree that the GPU fits in each
// frame, so the CPU's cost follows what changed. In time they are grouped again in the background.
//
// A tree is built by the surface area heuristic. For a very large mesh that sorts whole clusters, which is quick
// enough that trees are not cooked. If trees would take over a quarter of the device's memory, rays meet a coarser
// level of detail. The host keeps every mesh's positions and indices, so that a build never reads a mesh that is
// being edited.
//
// # Ray queries
//
// With VK_KHR_ray_query, the same functions use the driver's structures. A large mesh is divided among several
// bottom levels, so that a background build can submit a part after each frame. Instances at rest have top levels
// that are built once, and the others share one that is built again when any has moved.
//
// The hardware takes a triangle to be opaque unless it is a cut-out or lets light through. The shader then checks
// the hit for layers, sides and overrides, and if the ray should have gone on, traces it again with nothing opaque.
// Each shader holds both paths, and for a device without ray queries their instructions are cut out of the SPIR-V
// as it is loaded.
package ray
