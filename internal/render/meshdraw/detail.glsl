// What a view sees of an instance, and how much error it allows there. It follows chunks.glsl.
uint viewIndex;
CullView view;

void chooseView(uint index) { viewIndex = index, view = cullViews[index]; }

bool viewIs(int flag) { return (view.flags & flag) != 0u; }

bool inView(ClipBox box) {
    bool inside = inFrustum(box, !viewIs(CULL_SUN));
    for (int i = 0; i < (viewIs(CULL_SHADOWS) ? 4 : 1); i++) inside = inside && reachOf(box, cullViews[viewIndex].sides[i]) >= 0.0;
    return inside || viewIs(CULL_NOTHING);
}

// A box as the rows of a clip matrix see it. The error that may show in it is a factor on its nearest w.
struct Detail {
    mat3x4 toClip; // For x, y and w.
    float factor;
};

// A shadow does not follow the host's wish for less detail, so that a change of that leaves cached maps as they are.
Detail detailOf(uint instance) {
    mat3x4 toWorld = instances.at[instance].toWorld;
    mat4 rows = transpose(view.worldToClip), m = mat4(toWorld[0], toWorld[1], toWorld[2], vec4(0.0, 0.0, 0.0, 1.0));
    float coarseness = viewIs(CULL_SHADOWS) ? 1.0 : instances.at[instance].coarseness;
    return Detail(m * mat3x4(rows[0], rows[1], rows[3]), view.pixel * coarseness / max(largestScale(toWorld), 1e-30));
}

// Each step is spelt out, since a cluster and its parents must come to the same answer for the same box.
float allowedError(Detail d, vec3 center, vec3 extent, uint coarsening) {
    const float ANY = 3e38, LEAST_PIXELS = 0.125;
    mat4x3 m = transpose(d.toClip);
    precise vec3 middle = fma(m[0], center.xxx, fma(m[1], center.yyy, fma(m[2], center.zzz, m[3])));
    precise vec3 reach = fma(abs(m[0]), extent.xxx, fma(abs(m[1]), extent.yyy, abs(m[2]) * extent.z));
    precise float w = max(middle.z - reach.z, 0.0);
    // Perspective stretches what is far from the screen's middle.
    precise vec2 slope = min((abs(middle.xy) + reach.xy) / max(w, 1e-30), 1.0) * view.tangents;
    precise float error = w * d.factor * inversesqrt(fma(slope.x, slope.x, fma(slope.y, slope.y, 1.0)));
    precise float pixels = coarsening == 0u ? view.pixelsOff : max(view.pixelsOff, LEAST_PIXELS) * float(1u << coarsening), allowed = error * pixels;
    return coarsening == COARSENINGS - 1u ? ANY : allowed > 0.0 ? min(allowed, ANY) : 0.0;
}
