// Package shadowray traces the shadows that maps cannot settle: their edges, those past the cascades, and
// those of every light that has no map. Lighting stays exact, and only the share of it that arrives is sampled.
//
//  1. A map says whether a ray is needed. A point is lit if the map shows its own plane all around it, and hidden
//     if it shows one caster all across. All else is traced, so the maps never draw an edge, and nothing shows
//     where they end.
//  2. Each sun gets a ray toward one point of its disc. The pixels that need one are listed first, so that no
//     thread waits idle beside them.
//  3. Lamps share rays, by the light that each would give. Most go to lamps that were lately seen nearby, so that
//     bright ones behind a wall do not drown a dim one in the room.
//  4. The share is averaged over the pixels of one plane, and over the frames. An exact sample, as of a hard
//     shadow, is not filtered.
//
// A ray that meets more of its own smooth surface goes on, so a coarse ball has no notches along its terminator.
// Rays meet a swaying crowd at rest and cannot run a custom material, so those keep their maps as far as the maps
// reach.
//
// The translucent surface that counts most in each pixel gets rays too. The other layers, fog and particles use the
// maps, and take what those lack from a coarse volume of froxels.
package shadowray
