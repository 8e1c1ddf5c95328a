// Samples emissive triangles: a submesh by its weight, and then one of its triangles. It follows rays.glsl.

layout(binding = 6) readonly buffer Emitters { Emitter emitters[]; };

mat3 cornersAt(Hit hit) {
    mat3x4 toWorld = instances.at[hit.instance].toWorld;
    uvec3 vertices = verticesAt(hit);
    return mat3(fetchPosition(hit.submesh, vertices.x) * toWorld, fetchPosition(hit.submesh, vertices.y) * toWorld, fetchPosition(hit.submesh, vertices.z) * toWorld);
}

// Its brightness, times the area of its box. gpuscene lists the emitters by the same.
float emitterWeight(Hit hit) {
    mat3 axes = transpose(mat3(instances.at[hit.instance].toWorld));
    vec3 sides = submeshes.at[hit.submesh].extent * vec3(length(axes[0]), length(axes[1]), length(axes[2]));
    return length(materials.at[materialAt(hit)].emissive) * dot(sides, sides.yzx);
}

// The probability density, for each steradian, with which sampleEmitter finds a hit from a point.
float emitterDensity(Hit hit, mat3 corners, vec3 offset) {
    if (rayScene.emitters == 0u) return 0.0;
    float chance = emitterWeight(hit) / emitters[rayScene.emitters - 1u].upTo / float(submeshes.at[hit.submesh].indices / 3u);
    float seenArea = 0.5 * abs(dot(cross(corners[1] - corners[0], corners[2] - corners[0]), direction(offset)));
    return chance * dot(offset, offset) / max(seenArea, 1e-20);
}

// There must be an emitter. It leaves the hit's distance and side for the caller.
Hit sampleEmitter(float choice, vec2 point) {
    uint low = 0u, high = rayScene.emitters - 1u;
    for (float wanted = choice * emitters[high].upTo; low < high;) {
        uint middle = (low + high) / 2u;
        if (emitters[middle].upTo > wanted) high = middle;
        else low = middle + 1u;
    }
    uint submesh = emitters[low].submesh, triangles = submeshes.at[submesh].indices / 3u, triangle = min(uint(point.x * float(triangles)), triangles - 1u);
    point.x = saturate(point.x * float(triangles) - float(triangle)); // So evenly spread numbers cover all the triangles evenly.
    return Hit(emitters[low].instance, submesh, submeshes.at[submesh].firstIndex + 3u * triangle, 0.0, sqrt(point.x) * vec2(1.0 - point.y, point.y), true);
}
