// The alpha of the compute rasteriser's triangle at hand. It gives the results of evaluateAlpha and isHole, but
// reads the vertices and the material once, which leaves a pixel one read of a texture.

struct AlphaPlanes {
    vec2 point;      // On the screen and near the triangle, which keeps a small one precise.
    vec4 at, dx, dy; // There, and from pixel to pixel: the map's coordinates, the alpha that multiplies it, and 1, all over w.
    uint map;        // Or 0.
    vec2 mapSize;
    bool blended;
    float cutoff;
} alpha;

void setUpAlpha() {
    mat3x4 uvs, values;
    vec3 alphas = vec3(1.0);
    for (int i = 0; i < 3; i++) uvs[i] = vec4(fetchAttributes(submesh, vertices[i]).uv.xy, 0.0, 0.0);
    if (hasColorOrSecondUV(submesh)) {
        for (int i = 0; i < 3; i++) {
            Attributes a = fetchAttributes(submesh, vertices[i]);
            uvs[i].zw = a.uv.zw, alphas[i] = a.color.a;
        }
    }
    for (int i = 0; i < 3; i++) {
        vec2 uv = mapCoordinates(material, MAP_BASE_COLOR, Coordinates(uvs[i], vec4(0.0), vec4(0.0)))[0];
        values[i] = vec4(uv, materials.at[material].baseColor.a * alphas[i], 1.0);
    }
    alpha.point = (clamp(corners[0].xy / max(corners[0].w, 1e-30), -1.0, 1.0) + 1.0) * 0.5 * vec2(size);
    mat3 areas = areasAround(corners, alpha.point, size);
    alpha.at = values * areas[0], alpha.dx = values * areas[1], alpha.dy = values * areas[2];
    alpha.map = materials.at[material].textures[MAP_BASE_COLOR], alpha.mapSize = alpha.map != 0u ? baseColorMapSize(material) : vec2(0.0);
    alpha.blended = hasFlag(material, MATERIAL_BLENDED), alpha.cutoff = materials.at[material].alphaCutoff;
}

// Returns the map's coordinates with their two derivatives, and the alpha that multiplies the map.
mat3x2 coordinatesAt(vec2 point, vec2 textureScale, out float factor) {
    vec4 overW = alpha.at + alpha.dx * (point.x - alpha.point.x) + alpha.dy * (point.y - alpha.point.y);
    float w = 1.0 / overW.w;
    vec3 v = overW.xyz * w;
    factor = v.z;
    return mat3x2(v.xy, (alpha.dx.xy - v.xy * alpha.dx.w) * (w * textureScale.x), (alpha.dy.xy - v.xy * alpha.dy.w) * (w * textureScale.y));
}

// The mips that suit the two sides of a pixel.
vec2 levelsOf(mat3x2 c) {
    mat2 texels = mat2(c[1] * alpha.mapSize, c[2] * alpha.mapSize);
    return 0.5 * log2(max(vec2(dot(texels[0], texels[0]), dot(texels[1], texels[1])), 1.0));
}

// With jitter, a cut-out is read where isHole reads it.
float alphaAt(vec2 point, vec2 textureScale, bool jitter) {
    float factor;
    mat3x2 c = coordinatesAt(point, textureScale, factor);
    if (alpha.map == 0u) return factor;
    if (alpha.blended && !SHADOWS) return factor * readTexture(alpha.map, c).a;
    if (jitter && !alpha.blended) c[0] += mat2(c[1], c[2]) * cutoutOffset(c, alpha.mapSize, point);
    // A blend's shadow is all or nothing, so the mip for its texel's shorter side does as well as a slower filter.
    return factor * textureLod(textureAt(alpha.map), c[0], alpha.blended ? min(levelsOf(c).x, levelsOf(c).y) : 0.0).a;
}

// A blend's is read from the mip for the pixel's longer side, which is quicker than its true filter. It is 0 or 1 only where that is too.
float blurredAlphaAt(vec2 point) {
    float factor;
    mat3x2 c = coordinatesAt(point, frame.textureScale, factor);
    return alpha.map == 0u ? factor : factor * textureLod(textureAt(alpha.map), c[0], alpha.blended ? max(levelsOf(c).x, levelsOf(c).y) : 0.0).a;
}

bool isHoleAt(vec2 point) {
#ifdef CUSTOM_SURFACE
    Interpolants v = interpolate(toWorld, submesh, vertices, barycentrics(corners, point, size), SHADOWS ? vec2(1.0) : frame.textureScale, true);
    v.instance = groupWith(id).instance;
    return SHADOWS ? evaluateAlpha(material, v) < alpha.cutoff : isHole(material, v, point);
#else
    if (SHADOWS) return alphaAt(point, vec2(1.0), false) < alpha.cutoff;
    return alphaAt(point, frame.textureScale, frame.sequence != 0u) < (alpha.blended ? ditheredCutoff(point) : alpha.cutoff);
#endif
}
