// Package lighting bakes the light of a scene's stationary meshes and lights: lightmaps for the light that bounces,
// shadows for up to four lights that overlap, and probes for all that moves. It needs no GPU, and is far faster
// with one. docs/guide/baking.md is the manual.
//
// # Method
//
//  1. A GPU follows [Options.Samples] paths from each texel to their end. The CPU takes two rounds: the first
//     follows a few whole paths, and the second traces that many rays, and reads the first's light where they land.
//     Both aim rays at emissives and at the peaks of a panorama.
//  2. Noise diffuses between texels that can see each other, across seams too, as far as their variance explains
//     their difference.
//  3. A texel just inside a wall is slid out of it, and the two sides of each seam are fitted to each other.
//  4. A probe holds the light from six sides, and the distance to the walls along its axes, past which it does not
//     count. Probes lie in one even grid.
//  5. Whole paths from a sample of the texels and probes find the share of the light that each source gave.
//
// A texel takes 12 bytes on the device, and a probe 32. A double-sided mesh gets a lightmap for each side. Baked
// shadows go to suns first, and then to the strongest lamps, and rays take their place while shadows are traced.
// The direct light of a panorama's sun stays live. The scene's images must have their texels, so load it without
// DeferImages.
//
// # When the lighting changes
//
// A renderer compares the bake's sources with the scene's, and multiplies the baked light by the factor that fits
// most of it, in each channel. The bake is stale, and the scene is lit live, if over 5% of its light is then wrong
// through the environment or a setting, or over 25% through single lights. Shares are averages over the whole bake,
// so a lamp in one small room can go out unnoticed. A bake that goes stale again within 120 frames of its return
// stays so until it has fitted for that long, so that a flashing lamp does not switch the picture back and forth.
//
// # Levels
//
// A scene may have any number of baked models, and each is scaled or goes stale by itself. If they were baked under
// one sun, remove it from each after [Baked.Apply], and the scene's own takes its place. A movable object takes the
// probes of the smallest level whose box holds it. A doorway lets in the environment that its level was baked in.
// Baked shadows tell 16 neighbouring levels apart, so a lamp that reaches past those may take another level's
// shadows for its own.
package lighting
