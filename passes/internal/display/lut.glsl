// The grade's LUT. Package hdr has the same in float64.
#include "display.glsl"

readonly buffer Grade {
    GradeTable curve, cube;
    float gradeValues[];
};

vec3 gradeValue(int i) { return vec3(gradeValues[3 * i], gradeValues[3 * i + 1], gradeValues[3 * i + 2]); }

// Returns the sample below each channel, and leaves in c how far it is toward the next.
ivec3 locate(GradeTable table, inout vec3 c) {
    c = saturate((c - table.low) / (table.high - table.low)) * float(table.size - 1);
    ivec3 cell = min(ivec3(c), table.size - 2);
    c -= vec3(cell);
    return cell;
}

vec3 alongCurve(vec3 c) {
    ivec3 at = 3 * (curve.first + locate(curve, c)) + ivec3(0, 1, 2);
    for (int i = 0; i < 3; i++) c[i] = mix(gradeValues[at[i]], gradeValues[at[i] + 3], c[i]);
    return c;
}

// Walks from a cell's darkest corner to its brightest, along the axis with the largest fraction first.
vec3 tetrahedral(vec3 c) {
    ivec3 cell = locate(cube, c), stride = ivec3(1, cube.size, cube.size * cube.size);
    int darkest = cube.first + cell.x + cell.y * stride.y + cell.z * stride.z;
    int brightest = darkest + stride.x + stride.y + stride.z;
    if (c.x < c.y) c.xy = c.yx, stride.xy = stride.yx;
    if (c.y < c.z) c.yz = c.zy, stride.yz = stride.zy;
    if (c.x < c.y) c.xy = c.yx, stride.xy = stride.yx;
    return (1.0 - c.x) * gradeValue(darkest) + (c.x - c.y) * gradeValue(darkest + stride.x) +
        (c.y - c.z) * gradeValue(brightest - stride.z) + c.z * gradeValue(brightest);
}

// The result may lie outside 0 to 1.
vec3 lookUp(vec3 c) {
    if (curve.size > 0) c = alongCurve(c);
    if (cube.size > 0) c = tetrahedral(c);
    return c;
}
