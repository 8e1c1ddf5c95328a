// Package gpuscene keeps a scene's copy on the GPU, and brings it up to date with what changed.
//
// [Assets] holds what is costly to make: meshes and images, for every renderer on a device.
// A [Scene] holds one renderer's instances of them. Neither waits for the device to do so.
//
// Changes are sent in order with the frames, and what is removed is freed once no frame in flight uses it. Moves,
// poses and appearances are followed on all cores, each of which writes straight into staging memory.
//
// A cluster group is the clusters of one primitive of one instance. A batch is the groups that need one pipeline
// and winding, whatever their materials. A model is a mesh in its own materials or in an override, and a family is
// all the models of one mesh. An override is a submesh of its own for the rasterisers and a word of the appearance
// for rays, so that rays share one tree among a mesh's materials. A dynamic instance is one that the CPU follows by
// itself, because it is deformed or has shadows of its own.
//
// The origin is zero while the camera is within 4,096 m of the world's on each axis, and otherwise follows it in
// steps of about a kilometre. A step sends every instance again, and the histories carry on through it.
//
// When memory is short, the largest primitives give up their finest levels first, near the camera or not. Each is
// cut at one error throughout, so no crack opens. That frame loads all its meshes again. Detail comes back once
// enough has been freed for twice what it would add.
package gpuscene
