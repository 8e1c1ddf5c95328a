// Package geocache makes, stores and loads geometry caches: baked motion, such as destruction or cloth, that the
// GPU plays at a cost to the CPU that does not depend on the number of pieces.
//
// A cache is one [scene.Mesh]. Put it on a node, whose CacheTiming says when it plays. docs/reference/packages.md
// has the cooker's TOML.
//
// Keys are dropped where a straight line will do, and added where splines or turning parents need them. They are
// unpacked at load, to 36 bytes each on the host and on the device. Each primitive is culled whole, by a box for
// each 64th of its time, and has one level of detail. Capsule shadows and the wind's shelter see the first frame.
//
// # The file
//
// The payload is one DEFLATE stream of signed varints. A float is stored as its bits, and a list follows its
// length. In order, it holds:
//
//   - The tolerance, the length in seconds, and the times of all keys.
//   - For each track, the bits of its rotations and scales, and for each of its keys how many times that skips.
//   - Positions, quaternions and scales, one component of all keys at a time. Each is rounded, and stored less what
//     the two keys before it predict. A position's step is 0.15 tolerances.
//   - Images as PNG, and each material as JSON with the numbers of its maps' images.
//   - For each primitive, its material, topology and set of attributes, each vertex's track, the indices, and each
//     attribute in its piece's space. Each is stored less the one before.
package geocache
