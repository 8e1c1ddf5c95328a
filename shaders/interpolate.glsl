// A material's inputs without a hardware rasteriser. It follows clusters.glsl and material.glsl.

// It leaves the side and the instance to the caller.
Interpolants interpolate(mat3x4 toWorld, uint submesh, uvec3 vertices, Barycentrics weights, vec2 textureScale) {
    Vertex a = fetchVertex(toWorld, submesh, vertices.x), b = fetchVertex(toWorld, submesh, vertices.y), c = fetchVertex(toWorld, submesh, vertices.z);
    mat2x4 along = mat2x4(b.uv - a.uv, c.uv - a.uv); // Differences keep their precision far from a texture's origin.
    Coordinates at = Coordinates(a.uv + along * weights.at.yz, along * weights.dx.yz * textureScale.x, along * weights.dy.yz * textureScale.y);
    return Interpolants(
        at, mat3x4(a.color, b.color, c.color) * weights.at, mat3(a.position, b.position, c.position) * weights.at,
        mat3(a.normal, b.normal, c.normal) * weights.at, mat3x4(a.tangent, b.tangent, c.tangent) * weights.at, true, 0u);
}
