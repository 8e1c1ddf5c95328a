// A material's inputs without a hardware rasteriser. It follows clusters.glsl and material.glsl.
#ifndef INTERPOLATE_GLSL
#define INTERPOLATE_GLSL

// Returns them, and how they change from pixel to pixel.
mat3x2 coordinatesAt(vec2 a, vec2 b, vec2 c, Barycentrics weights, vec2 textureScale) {
    mat2 along = mat2(b - a, c - a); // Differences keep their precision far from a texture's origin.
    return mat3x2(a + along * weights.at.yz, along * weights.dx.yz * textureScale.x, along * weights.dy.yz * textureScale.y);
}

// It leaves the side and the instance to the caller. Directions are interpolated in the mesh's space, and so are transformed once.
Interpolants interpolate(mat3x4 toWorld, uint submesh, uvec3 vertices, Barycentrics weights, vec2 textureScale, bool withTangent) {
    Attributes a = fetchAttributes(submesh, vertices.x), b = fetchAttributes(submesh, vertices.y), c = fetchAttributes(submesh, vertices.z);
    mat3x2 first = coordinatesAt(a.uv.xy, b.uv.xy, c.uv.xy, weights, textureScale), second = mat3x2(0.0);
    vec3 normal = mat3(unpackDirection(a.normal), unpackDirection(b.normal), unpackDirection(c.normal)) * weights.at;
    vec4 tangent = withTangent ? mat3x4(unpackTangent(a.tangent), unpackTangent(b.tangent), unpackTangent(c.tangent)) * weights.at : vec4(0.0), color = vec4(1.0);
    if (hasColorOrSecondUV(submesh)) {
        Attributes x = fetchAttributes(submesh, vertices.x), y = fetchAttributes(submesh, vertices.y), z = fetchAttributes(submesh, vertices.z);
        second = coordinatesAt(x.uv.zw, y.uv.zw, z.uv.zw, weights, textureScale), color = mat3x4(x.color, y.color, z.color) * weights.at;
    }
    mat3 m = transpose(mat3(toWorld));
    mat3 corners = mat3(fetchPosition(submesh, vertices.x) * toWorld, fetchPosition(submesh, vertices.y) * toWorld, fetchPosition(submesh, vertices.z) * toWorld);
    Coordinates at = Coordinates(vec4(first[0], second[0]), vec4(first[1], second[1]), vec4(first[2], second[2]));
    return Interpolants(at, color, corners * weights.at, normalMatrix(m) * normal, vec4(m * tangent.xyz, determinant(m) < 0.0 ? -tangent.w : tangent.w), true, 0u);
}

#endif
