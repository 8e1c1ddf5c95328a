// Asks a shadow map whether a ray is needed. It answers only where the ray would surely agree, so every
// edge of a shadow is traced, and nothing shows where the maps end.

const uint LIT = 0u, HIDDEN = 1u, UNSURE = 2u;

bool isDrawn(ShadowView view, vec2 at) { return all(greaterThan(at, view.window.xy + 3.0)) && all(lessThan(at, view.window.zw - 3.0)); }

float least(vec4 v) { return min(min(v.x, v.y), min(v.z, v.w)); }

// The least and the most by which the 4×4 texels around a point are nearer to the light than a plane through it.
vec2 heightsOver(vec3 at, vec2 gradient) {
    vec2 range = vec2(1e30, -1e30);
    for (int i = 0; i < 4; i++) {
        vec2 corner = round(at.xy) + 2.0 * vec2(i & 1, i >> 1) - 1.0;
        vec4 over = gatherShadow(corner) - at.z - dot(corner - at.xy, gradient) - 0.5 * (vec4(-1, 1, 1, -1) * gradient.x + vec4(1, 1, -1, -1) * gradient.y);
        range = vec2(min(range.x, least(over)), max(range.y, -least(-over)));
    }
    return range;
}

// For the ray along l, which may stray from the direction toward the map's eye until it has gone its reach.
// If it is hidden, blockerDistance is to what is in the way, in metres.
uint testMap(int map, vec3 toEye, vec3 l, float reach, out float blockerDistance) {
    blockerDistance = 0.0;
    ShadowView view = shadowViews[map];
    vec3 p = receiver.p, at = texelOf(view, p);
    float cosine = dot(receiver.plane, toEye), texel = view.texel * (view.worldToClip * vec4(p, 1.0)).w;
    if (!isDrawn(view, at.xy) || lacksCasters(map, at.xy) || LOBES && receiver.wall && cosine < 0.02) return UNSURE;

    // Depth is linear across a map, on a plane and along a ray. Unit is that of one texel's width.
    float stride = 4.0 * texel + 1e-4 * largest(abs(p)), unit = (texelOf(view, p + stride * toEye).z - at.z) * texel / stride + 2e-7 * abs(at.z);
    vec2 drift = (mat3(view.worldToClip) * (l - toEye)).xy * 0.5 * view.size * texel / unit;
    float blocker = least(gatherShadow(round(at.xy))) - at.z, clearance = unit * (3.0 + 3.0 * (receiver.pixel * tracing.lift / texel + 1.0) / max(cosine, 0.1));
    // A facet that is turned away has its own mesh before it, but hardly for more than the height of the view.
    if (cosine < 0.02 && !receiver.hair) clearance = max(clearance, unit * receiver.pixel * float(frame.sceneSize.y) / texel);
    if (blocker > clearance) {
        vec2 offset = drift * blocker;
        blockerDistance = blocker * texel / unit;
        if (!isDrawn(view, at.xy + offset)) return UNSURE;
        vec2 over = heightsOver(vec3(at.xy + offset, at.z), vec2(0.0));
        return over.x > clearance && length(drift) * (blocker - over.x) < 1.0 && length(drift) * (over.y - blocker) < 1.0 ? HIDDEN : UNSURE;
    }

    // It is lit if the map shows its own plane all around it, and nothing that rises to the ray further on.
    mat3 basis = basisAround(receiver.plane) * stride;
    vec3 across = cross(texelOf(view, p + basis[0]) - at, texelOf(view, p + basis[1]) - at);
    vec2 gradient = -across.xy / across.z, end = drift * reach / texel * unit;
    float slope = max(abs(gradient.x), abs(gradient.y)), strays = length(end);
    vec2 over = heightsOver(at, gradient) + float(frame.shadowFilter) * slope;
    if (cosine < 0.1 || !(max(-over.x, over.y) < 0.75 * unit + 0.25 * slope) || strays > view.margin || !isDrawn(view, at.xy + end)) return UNSURE;
    for (float along = 2.5; along < strays + 1.0; along += 3.0) {
        if (-least(-gatherShadow(round(at.xy + end * (along / strays)))) > at.z + (along - 2.0) / length(drift)) return UNSURE;
    }
    return LIT;
}
