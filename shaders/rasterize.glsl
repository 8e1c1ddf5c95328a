// A rasteriser in compute. Vertices snap to 256ths of a pixel, edges are tested in integers under
// the top-left rule, and shared edges are clipped alike, so a closed mesh has no cracks.
//
// A thread takes a triangle, and draws it if it is small. It cuts a larger one into strips of rows, which a second
// dispatch shares out, unless the includer takes it whole. That gives SHADOWS, CUTOUT, and the functions that are only declared here.
#include "material.glsl"
#include "clusters.glsl"
#include "placement.glsl"
#include "interpolate.glsl"
#include "rasterize_plane.glsl"

layout(local_size_x = 128) in;

layout(constant_id = 1) const bool DRAWS_STRIPS = false;

layout(binding = 32) readonly buffer CullViews { CullView cullViews[]; };
layout(binding = 35) buffer RasterBins { RasterBin bins[]; };
layout(binding = 36) buffer Strips { Strip strips[]; };

layout(push_constant) uniform Constants { Rasterizing work; };

const int SMALL_SIDE = 64; // In pixels. It keeps products within 32 bits.
const int STRIP_LANES = 32, STRIP_AREA = CUTOUT ? 512 : SHADOWS ? 4096 : 2048;
// So many clusters keep a GPU busy even if threads draw larger cut-outs themselves, which would else overflow the strips.
const uint MANY_CLUSTERS = 4096u;
// With eight times as many, a cluster gets so few threads, which read what their triangles share only once. With fewer, the last clusters end late.
const uint FEW_LANES = 64u;

// Gives drawTriangle the share of one of the bin's items that falls to one of some threads.
void drawCluster(uint item, uint lane, uint lanes);
ClusterGroup groupWith(uint id);
// Returns true if it will have a triangle drawn in another way. The area is in pixels.
bool takesWhole(Strip t, ivec4 box, float area);
// Takes a pixel that the triangle at hand covers. The slope is that of its depth, for each pixel.
void shade(ivec2 pixel, float depth, vec2 slope);

// The triangle at hand. Its first index, its corners, its submesh and its material are kept only for a cut-out.
uint id, viewIndex, triangle, submesh, material;
ivec2 origin, size;
mat3x4 toWorld, corners;
uvec3 vertices;

int smallArea; // The most pixels in the box of a triangle that one thread draws.

#include "rasterize_alpha.glsl"
#include "rasterize_clip.glsl"

void chooseView(uint index) { viewIndex = index, origin = cullViews[index].origin, size = cullViews[index].size; }

void fetchTriangle(ClusterGroup group, Swaying swaying, uint firstIndex) {
    toWorld = instances.at[group.instance].toWorld, vertices = verticesOf(group, firstIndex);
    if (CUTOUT) triangle = firstIndex, submesh = group.submesh, material = submeshes.at[group.submesh].material;
    corners = clipCorners(cullViews[viewIndex].worldToClip, cornersOf(group, swaying, vertices));
}

// The pixels whose centres are in a triangle's box, as left, top, right and bottom.
ivec4 pixelsOf(Strip t) {
    return ivec4(max((min(t.a, min(t.b, t.c)) + ONE - 1) >> SUBPIXEL, 0), min(max(t.a, max(t.b, t.c)) >> SUBPIXEL, size - 1));
}

// Narrows a row's span to the inner side of an edge. A float finds the crossing, and integers correct it.
void narrow(inout ivec2 span, ivec2 from, ivec2 to, int row) {
    ivec2 edge = to - from;
    int64_t atZero = edgeAt(from, to, ivec2(0, row));
    int step = abs(edge.y), crossing = int(clamp(floor(float(atZero) / float(max(step, 1))), -65536.0, 65536.0));
    int64_t rest = atZero - int64_t(crossing) * step;
    crossing += int(rest >= step) - int(rest < 0);
    if (edge.y > 0) span.y = min(span.y, crossing);
    else if (edge.y < 0) span.x = max(span.x, -crossing);
    else if (atZero < 0) span.y = -1;
}

// Draws every stride-th pixel of a row.
void drawRow(Strip t, DepthPlane plane, int row, int lane, int stride) {
    ivec2 span = ivec2(0, size.x - 1);
    narrow(span, t.a, t.b, row), narrow(span, t.b, t.c, row), narrow(span, t.c, t.a, row);
    for (int x = span.x + ((lane - span.x) & (stride - 1)); x <= span.y; x += stride) shade(ivec2(x, row), depthAt(t, plane, ivec2(x, row)), plane.slope);
}

// A box's pixels are numbered by rows.
ivec2 pixelIn(ivec4 box, int number) {
    int width = box.z - box.x + 1, row = int((float(number) + 0.5) * (1.0 / float(width)));
    return box.xy + ivec2(number - row * width, row);
}

void drawSmall(Strip t, ivec4 box) {
    ivec2 ab = t.b - t.a, bc = t.c - t.b, ca = t.a - t.c, first = box.xy * ONE;
    ivec3 dx = ivec3(ab.x, bc.x, ca.x), dy = ivec3(ab.y, bc.y, ca.y);
    ivec3 edges = dx * (first.y - ivec3(t.a.y, t.b.y, t.c.y)) - dy * (first.x - ivec3(t.a.x, t.b.x, t.c.x)) + ivec3(tieBreak(ab), tieBreak(bc), tieBreak(ca));
    ivec3 nextRow = (dx + dy * (box.z - box.x + 1)) * ONE;
    DepthPlane plane = depthPlane(t);
    if (!CUTOUT) {
        for (ivec2 pixel = box.xy; pixel.y <= box.w;) {
            if ((edges.x | edges.y | edges.z) >= 0) shade(pixel, depthAt(t, plane, pixel), plane.slope);
            edges -= dy * ONE;
            if (++pixel.x > box.z) pixel = ivec2(box.x, pixel.y + 1), edges += nextRow;
        }
        return;
    }
    // A cut-out's pixel waits for memory, so threads first find their next covered ones, and then wait together.
    int width = box.z - box.x + 1, area = width * (box.w - box.y + 1);
    setUpAlpha();
    for (int done = 0, x = 0; done < area;) {
        uint covered = 0u;
        for (int end = min(done + 32, area); done < end; done++) {
            covered = covered << 1 | uint(~(edges.x | edges.y | edges.z)) >> 31;
            edges -= dy * ONE;
            if (++x == width) x = 0, edges += nextRow;
        }
        for (; covered != 0u; covered &= covered - 1u) {
            ivec2 pixel = pixelIn(box, done - 1 - findLSB(covered));
            shade(pixel, depthAt(t, plane, pixel), plane.slope);
        }
    }
}

// The wider a triangle's rows, the more threads share each, and the fewer rows make a strip.
// Whole triangles have a list of their own, so that however many there are, they leave room for
// the few that would take long. It also takes, in one piece, what the other has no room for.
// If both are full, the thread draws the rest itself.
void drawLarge(Strip t, ivec4 box) {
    float area = 0.5 * float(cross64(t.b - t.a, t.c - t.a));
    if (takesWhole(t, box, area / float(ONE * ONE))) return;
    int width = int(min(area / float(max(t.a.y, max(t.b.y, t.c.y)) - min(t.a.y, min(t.b.y, t.c.y))) / float(ONE), float(box.z - box.x))) + 1;
    int laneBits = max(clamp(findMSB(width / 2), 0, 3), CUTOUT ? min(findMSB(width / 16), 5) : 0), rowBits = max(findMSB(STRIP_AREA / width), 5 - laneBits);
    // Strips grow as the list fills, so that it hardly ever does.
    rowBits = min(rowBits + int(8u * min(bins[work.bin].parts, work.strips) / max(work.strips, 1u)), 7);
    int row = box.y & ~1, count = ((box.w - row) >> rowBits) + 1;
    uint place = count > 1 ? atomicAdd(bins[work.bin].parts, count) : work.strips;
    for (; row <= box.w && place < work.strips; row += 1 << rowBits, place++) {
        t.rows = viewIndex | laneBits << 8 | rowBits << 12 | row << 16;
        strips[work.firstStrip + place] = t;
    }
    if (row <= box.w) place = atomicAdd(bins[work.bin].wholes, 1u);
    if (row <= box.w && place < work.strips) {
        t.rows = viewIndex | laneBits << 8 | 15 << 12 | row << 16;
        strips[work.firstStrip + work.strips + place] = t;
        row = box.w + 1;
    }
    if (row > box.w) return;
    if (CUTOUT) setUpAlpha();
    for (; row <= box.w; row++) drawRow(t, depthPlane(t), row, 0, 1);
}

// Pixel centres are at whole multiples of ONE.
ivec2 snap(vec4 clip, out float depth) {
    precise vec3 ndc = clip.xyz * (1.0 / max(clip.w, 1e-30));
    precise vec2 fromMiddle = roundEven(clamp(ndc.xy, -2.0, 2.0) * vec2(size * (ONE / 2)));
    depth = ndc.z;
    return ivec2(fromMiddle) + (size - 1) * (ONE / 2);
}

// Returns false if it can cover no pixel. Hidden is the sign of the area of a triangle that faces away, or 0 if both sides show.
bool setUp(mat3x4 clip, int hidden, uint firstIndex, out Strip t, out ivec4 box) {
    t.a = snap(clip[0], t.za), t.b = snap(clip[1], t.zb), t.c = snap(clip[2], t.zc), t.id = id, t.firstIndex = firstIndex, t.rows = 0u;
    box = pixelsOf(t);
    int64_t area = cross64(t.b - t.a, t.c - t.a);
    if (area == 0 || (area > 0 ? 1 : -1) == hidden || box.x > box.z || box.y > box.w) return false;

    // It turns clockwise, from its farthest corner: depth then only adds to the smallest, and stays precise.
    if (area < 0) t = Strip(t.a, t.c, t.b, t.za, t.zc, t.zb, id, firstIndex, 0u);
    if (t.zb < t.za && t.zb <= t.zc) t = Strip(t.b, t.c, t.a, t.zb, t.zc, t.za, id, firstIndex, 0u);
    else if (t.zc < t.za) t = Strip(t.c, t.a, t.b, t.zc, t.za, t.zb, id, firstIndex, 0u);
    if (SHADOWS) {
        vec2 slope = abs(depthPlane(t).slope);
        float bias = cullViews[viewIndex].slopeBias * max(slope.x, slope.y);
        t.za -= bias, t.zb -= bias, t.zc -= bias;
    }
    return true;
}

bool isSmall(Strip t, ivec4 box) {
    ivec2 pixels = box.zw - box.xy + 1, sides = max(t.a, max(t.b, t.c)) - min(t.a, min(t.b, t.c));
    return pixels.x * pixels.y <= smallArea && max(sides.x, sides.y) < SMALL_SIDE * ONE;
}

// Draws the triangle at hand, or if that must be clipped, the piece that a path leads to.
void drawPiece(inout uint path, uint firstIndex, int hidden, bool hasNearPlane) {
    mat4x3 c = transpose(corners);
    vec3 reach = max(abs(c[0]), abs(c[1]));
    if (!(dot(abs(c[0] + c[1] + c[2] + c[3]), vec3(1.0)) < 3e38)) return;
    bool clipped = any(greaterThan(reach, (GUARD - 0.01) * c[3])) || hasNearPlane && any(greaterThan(c[2], c[3]));
    if (!SHADOWS) clipped = clipped || any(lessThan(cullViews[viewIndex].sides[0] * corners, vec3(0.0)));

    mat3x4 piece = corners;
    if (clipped) {
        if (all(greaterThan(c[0], c[3])) || all(lessThan(c[0], -c[3])) || all(greaterThan(c[1], c[3])) || all(lessThan(c[1], -c[3]))) return;
        if (!clipToPiece(piece, path, hasNearPlane)) return;
    }
    Strip t;
    ivec4 box;
    if (!setUp(piece, hidden, firstIndex, t, box)) return;
    if (!clipped && isSmall(t, box)) drawSmall(t, box);
    else drawLarge(t, box);
}

// Each piece fetches the triangle again, so that no register holds it meanwhile.
void drawTriangle(ClusterGroup group, Swaying swaying, uint firstIndex, int hidden, bool hasNearPlane) {
    uint path = 0u;
    do {
        fetchTriangle(group, swaying, firstIndex);
        drawPiece(path, firstIndex, hidden, hasNearPlane);
    } while (path != 0u);
}

void drawStrip(Strip t, int lane) {
    chooseView(t.rows & 0xffu);
    id = t.id;
    if (CUTOUT) fetchTriangle(groupWith(id), swayingOf(groupWith(id)), t.firstIndex), setUpAlpha();
    int laneBits = int(bitfieldExtract(t.rows, 8, 4)), first = int(t.rows >> 16), last = min(first + (1 << bitfieldExtract(t.rows, 12, 4)) - 1, pixelsOf(t).w);
    DepthPlane plane = depthPlane(t);
    for (int row = first + (lane >> laneBits); row <= last; row += STRIP_LANES >> laneBits) drawRow(t, plane, row, lane, 1 << laneBits);
}

void main() {
    uint cut = min(bins[work.bin].parts, work.strips), count = DRAWS_STRIPS ? cut + min(bins[work.bin].wholes, work.strips) : bins[work.bin].clusters;
    uint lanes = DRAWS_STRIPS ? STRIP_LANES : count >= 8u * MANY_CLUSTERS ? min(work.lanes, FEW_LANES) : work.lanes, lane = gl_GlobalInvocationID.x % lanes;
    smallArea = !CUTOUT ? 128 : count >= MANY_CLUSTERS ? 256 : 32;
    for (uint i = gl_GlobalInvocationID.x / lanes; i < count; i += gl_NumWorkGroups.x * gl_WorkGroupSize.x / lanes) {
        if (DRAWS_STRIPS) drawStrip(strips[work.firstStrip + (i < cut ? i : i - cut + work.strips)], int(lane));
        else drawCluster(work.binStart + i, lane, lanes);
    }
}
