// Package gi is live global illumination. Rays start from pixels, from a volume over the view, and from
// the cells of a radiance cache. Each ends in that cache, which so gains a bounce in every frame.
//
// A ray ends at its first surface, after any glass and mirrors. One shadow ray each brings a sun and a lamp to that
// point, and the cache gives all other light there. Lamps are chosen through a tree, so their cost grows with the
// logarithm of their number. Each sample also aims a ray at an emissive triangle, and at a panorama's bright spots.
//
// One pixel in each square has a ray, and the setting gi-quality sizes the squares. Its samples are averaged over
// the frames, and then filtered as far as their noise explains their differences. Each pixel takes the result for
// its own normal, and SSAO adds the detail that the filter has blurred. The volume serves fog, particles,
// translucent surfaces, hair's sheen and the backs of leaves. A froxel is sampled only where the camera sees, so no
// light comes through a wall.
//
// The cache is a hash table of surface cells, keyed by place, size and the normal's main axis. A cell is about 4°
// wide as the camera sees it, so a scene's scale does not matter. It is sampled from the landing that is the fewest
// bounces from the camera. A cell that reaches through a thin wall is thus lit on the side that is seen, which a
// grid of probes cannot promise. For the same reason each view has cells of its own, though a mirror uses those of
// the view that it serves.
//
// Each tile compares its new samples with its mean. Where they differ by more than noise would, pixels and cells
// forget their past, and keep a short memory for some frames. A change of under about 5% is not told from noise,
// and arrives slowly.
package gi
