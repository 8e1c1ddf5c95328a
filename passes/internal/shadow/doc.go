// Package shadow draws the shadow maps of the sun and of lamps, and keeps them while they hold.
//
// The strongest sun has up to four cascades, which move in whole texels. Of each, only the texels under its part of
// the view are drawn, and both sides of a triangle cast. An inset map is fitted to one object, which leaves the
// cascades, so that its moving redraws only that map.
//
// Lamps get maps by their illuminance at the camera: one for a spot, and six for a point or a spot of over 64°. In
// those, one-sided surfaces cast only from the front, so a lamp shines out of its bulb. Glass is in no map, and a
// blend is where its alpha is at least 0.5.
//
// Views share the lamps' maps, the inset maps and the cascade that holds the whole scene.
package shadow
