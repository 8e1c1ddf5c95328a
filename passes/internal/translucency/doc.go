// Package translucency draws what the G-buffer cannot hold: blended surfaces, glass, lines and points.
// Each pixel gets a sorted list of them, as in an A-buffer, which compute shaders light and lay over the scene.
//
//  1. The rasteriser stores each fragment's depth and triangle. Each pixel starts with an even share of one pool,
//     which is enough for most frames.
//  2. If a pixel has more, the pool is divided by need, and the triangles are rasterised again.
//  3. A pixel that still lacks room keeps its nearest fragments, which takes a third rasterisation. The last of
//     them takes on the opacity of the rest.
//  4. Fragments are sorted and shaded. Each becomes a layer: its light, its opacity in colour, and how it bends and
//     blurs.
//  5. Layers are composited from near to far. Pixels in which glass bends the view wait for a pass of their own,
//     since the walk goes on in the list of the pixel that it reaches.
//
// With GI, a ray goes through the nearest solid of glass in each pixel, before it is shaded. That gives its layer the
// true offset and the true length for absorption, or the light itself if the screen does not show what the ray meets.
//
// No result depends on the order of the atomics. Of two surfaces in one plane, the later in the scene is on top.
// Layers are summed before the colour is rounded, so faint ones count. TAA follows a blend or its background,
// whichever has more detail in that pixel. Solid glass and blends with an alpha of 1 join the depth, for the lens.
package translucency
