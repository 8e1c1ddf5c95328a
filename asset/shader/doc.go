// Package shader loads custom materials: a host's GLSL for surfaces and vertices, as it is written or as `cook
// shader` compiled it. docs/guide/shaders.md has an example, and shaders/include/keel/surface.glsl is the contract.
//
// A file may have its own functions, constants, structs and macros, under any names but main and those that start
// with keel. Its code goes before Keel's, with its macros expanded and its global names prefixed, so neither sees
// the other's names. It may include files from its own folder on, and "keel/color.glsl". It may use no extension
// and no doubles, and a function with the name of one of GLSL's hides all of that one's overloads.
//
// Results are clamped to their ranges, and NaN becomes 0. A clear coat and the lobes lie over the result. A
// cut-out's alpha is worked out as if for the front face. The maps for a clear coat and for thickness are linear,
// and have no other effect without a coat or transmission, so they can hold masks and noise.
//
// Keel sees in the compiled code whether it reads the time. While the scene's clock moves, that keeps TAA from
// averaging a still picture, and if the alpha depends on it, has the shadow maps around a cut-out drawn in every
// frame. A pattern that moves over a surface has no velocity, so TAA softens it. The time is a float32, whose steps
// pass a millisecond after 2¼ hours.
//
// A vertex function runs in a compute pass, once for all views, and writes vertices of the instance's own, at 56
// bytes each. So rays, shadows and picking all meet the moved surface, but bounds and bakes take it at rest. If it
// leaves the normal zero, it is run at four more points to find the slope.
//
// A cooked file holds the GLSL, a fingerprint of Keel's own shaders, and the SPIR-V modules.
package shader
