// Clips the compute rasteriser's triangles. A plane leaves none, one or two triangles of one, so the pieces are the leaves
// of a binary tree. Each is found by its own walk from the root, which takes far fewer registers than a polygon would.

const float GUARD = 1.5; // How far out, in half screens, triangles are clipped.
const int NEAR_PLANE = 0, CLIP_PLANE = 5; // The sides lie between those. Only a camera has the last.

float inside(vec4 p, int plane) {
    if (!SHADOWS && plane == CLIP_PLANE) return dot(p, cullViews[viewIndex].sides[0]);
    precise float distance = plane == NEAR_PLANE ? p.w - p.z : fma(p.w, GUARD, (plane < 3 ? p.x : p.y) * (plane % 2 == 0 ? 1.0 : -1.0));
    return distance;
}

// It is the same for the triangles on both sides of an edge.
vec4 crossing(vec4 within, vec4 without, int plane) {
    precise float share = inside(within, plane) / (inside(within, plane) - inside(without, plane));
    precise vec4 point = fma(without - within, vec4(share), within);
    return point;
}

// A path has a bit for each plane, which picks the second triangle. This cuts a triangle down to the piece
// that the path leads to, or returns false if there is none. The path moves on to the next, and after the last to 0.
bool clipToPiece(inout mat3x4 t, inout uint path, bool hasNearPlane) {
    uint taken = path;
    path = 0u;
    for (int plane = hasNearPlane ? NEAR_PLANE : 1; plane <= CLIP_PLANE - int(SHADOWS); plane++) {
        bvec3 kept = bvec3(inside(t[0], plane) >= 0.0, inside(t[1], plane) >= 0.0, inside(t[2], plane) >= 0.0);
        if (!any(kept)) return false;
        if (all(kept)) continue;

        // The corner that is alone on its side comes first.
        if (kept.x == kept.z) t = mat3x4(t[1], t[2], t[0]), kept = kept.yzx;
        else if (kept.x == kept.y) t = mat3x4(t[2], t[0], t[1]), kept = kept.zxy;
        uint bit = 1u << plane;
        vec4 b = crossing(kept.x ? t[0] : t[1], kept.x ? t[1] : t[0], plane), c = crossing(kept.x ? t[0] : t[2], kept.x ? t[2] : t[0], plane);
        if (kept.x) t = mat3x4(t[0], b, c);
        else if ((taken & bit) != 0u) t = mat3x4(b, t[2], c);
        else t[0] = b, path = taken & bit - 1u | bit;
    }
    return true;
}
