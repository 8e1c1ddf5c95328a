// Package gltf reads glTF 2.0 models, as .gltf or .glb, into scenes.
//
// A file need not be trusted: whatever it holds, the result is a scene whose primitives
// pass [scene.Primitive.Validate], or an error of one line. What was ignored or repaired on
// the way is in the scene's Warnings. docs/reference has the extensions and the limits.
//
// Strips, fans and loops become lists, and a skin's weights are scaled to sum to 1. A skeleton that the scene
// leaves out is added. Tangents differ from MikkTSpace's in two cases: faces that meet at a vertex but share no
// edge are still averaged there, and a vertex whose faces have no area in the texture gets an arbitrary one.
//
// Draco meshes decode as Draco 1.5.7 does, bit for bit, and their counts overrule the accessors'. Its deprecated
// prediction schemes are refused. A byte of Draco counts as 8 toward the limit on a model's growth, so export a
// mesh that is refused at a lower compression level.
//
// KTX2 texels equal those of Binomial's transcoder. Keel makes the mips where the file lacks them, and for a
// cut-out, so that it keeps its cover. A normal map, or a map whose colour space is marked wrongly, is drawn
// uncompressed.
//
// Go's collector lets garbage grow as large as what a load keeps. Where memory is short, lower GOGC, which costs
// little because those bytes hold no pointers.
package gltf
