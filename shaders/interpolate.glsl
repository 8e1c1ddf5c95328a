// A material's inputs without a hardware rasteriser. It follows clusters.glsl and material.glsl.

// It leaves the side and the instance to the caller.
// Returns them, and how they change from pixel to pixel.
mat3x2 coordinatesAt(vec2 a, vec2 b, vec2 c, Barycentrics weights, vec2 textureScale) {
    mat2 along = mat2(b - a, c - a); // Differences keep their precision far from a texture's origin.
    return mat3x2(a + along * weights.at.yz, along * weights.dx.yz * textureScale.x, along * weights.dy.yz * textureScale.y);
}

Interpolants interpolate(mat3x4 toWorld, uint submesh, uvec3 vertices, Barycentrics weights, vec2 textureScale) {
    Vertex a = fetchVertex(toWorld, submesh, vertices.x), b = fetchVertex(toWorld, submesh, vertices.y), c = fetchVertex(toWorld, submesh, vertices.z);
    mat3x2 first = coordinatesAt(a.uv.xy, b.uv.xy, c.uv.xy, weights, textureScale), second = mat3x2(0.0);
    vec4 color = vec4(1.0);
    if (hasColorOrSecondUV(submesh)) {
        Attributes x = fetchAttributes(submesh, vertices.x), y = fetchAttributes(submesh, vertices.y), z = fetchAttributes(submesh, vertices.z);
        second = coordinatesAt(x.uv.zw, y.uv.zw, z.uv.zw, weights, textureScale), color = mat3x4(x.color, y.color, z.color) * weights.at;
    }
    Coordinates at = Coordinates(vec4(first[0], second[0]), vec4(first[1], second[1]), vec4(first[2], second[2]));
    return Interpolants(
        at, color, mat3(a.position, b.position, c.position) * weights.at,
        mat3(a.normal, b.normal, c.normal) * weights.at, mat3x4(a.tangent, b.tangent, c.tangent) * weights.at, true, 0u);
}
