// The directions that a lamp with a size fills, as a point sees it. It follows falloff.glsl's constant.
//
// A tube, a rectangle or a disc is swept by longitude about a pole that lies along it, and then by
// latitude. Equal steps of those angles stay nearly equal in solid angle, however close the point is.

bool isFlat(Light lamp) { return lamp.shape >= SHAPE_RECTANGLE; }

// As it is seen from afar, where it looks largest.
float projectedArea(Light lamp) {
    return lamp.shape == SHAPE_RECTANGLE ? 4.0 * length(lamp.across) * lamp.breadth
        : lamp.breadth * (PI * lamp.breadth + (lamp.shape == SHAPE_TUBE ? 4.0 * length(lamp.across) : 0.0));
}

// The point of a sphere's or a tube's core that is nearest to a line from the origin, or with no direction to the origin.
vec3 nearestOfCore(Light lamp, vec3 center, vec3 l) {
    if (lamp.shape != SHAPE_TUBE) return center;
    vec3 aside = lamp.across - l * dot(l, lamp.across);
    return center + lamp.across * clamp(-dot(center, aside) / max(dot(aside, aside), 1e-20), -1.0, 1.0);
}

// A point within a sphere or a tube sees it as if from just outside.
Light shrunkFor(Light lamp, vec3 p) {
    if (!isFlat(lamp)) lamp.breadth = min(lamp.breadth, 0.999 * length(nearestOfCore(lamp, lamp.position - p, vec3(0.0))));
    return lamp;
}

// The steradians of a triangle, given the triple product of its corners (van Oosterom and Strackee, 1983).
float triangleAngle(vec3 a, vec3 b, vec3 c, float volume) {
    vec3 size = vec3(length(a), length(b), length(c));
    return 2.0 * atan(volume, size.x * size.y * size.z + dot(size, vec3(dot(b, c), dot(c, a), dot(a, b))));
}

// Exact for a rectangle and a sphere. A disc counts as a square of its area.
float solidAngle(Light lamp, vec3 center) {
    if (isFlat(lamp)) {
        vec3 x = lamp.across, y = lamp.breadth * direction(cross(x, lamp.direction));
        if (lamp.shape == SHAPE_DISC) y = 0.5 * sqrt(PI) * y, x = cross(lamp.direction, y);
        float volume = projectedArea(lamp) * abs(dot(center, lamp.direction));
        return triangleAngle(center - x - y, center + x - y, center + x + y, volume) + triangleAngle(center - x - y, center - x + y, center + x + y, volume);
    }
    vec3 nearest = nearestOfCore(lamp, center, vec3(0.0));
    float sine2 = square(lamp.breadth) / max(dot(nearest, nearest), 1e-20), ball = 2.0 * PI * sine2 / (1.0 + sqrt(1.0 - sine2));
    if (lamp.shape != SHAPE_TUBE) return ball;
    float span = max(dot(direction(center + lamp.across) - direction(center - lamp.across), lamp.direction), 0.0);
    float side = 2.0 * asin(lamp.breadth / max(length(cross(center, lamp.direction)), lamp.breadth + 1e-20)) * span;
    return side + ball * (1.0 - 0.5 * span);
}

struct Sweep {
    mat3 axes;   // Toward the lamp's longitude, eastward, and the pole.
    vec3 center; // In those axes, as is the normal of a flat lamp, which faces away.
    vec2 normal;
    vec2 longitudes;
};

Sweep sweepOf(Light lamp, vec3 center) {
    vec3 pole = isFlat(lamp) ? direction(cross(lamp.across, lamp.direction)) : lamp.direction;
    mat3 around = basisAround(pole);
    vec3 toward = around * direction(vec3((center * around).xy + vec2(1e-12, 0.0), 0.0));
    Sweep s;
    s.axes = mat3(toward, cross(pole, toward), pole), s.center = center * s.axes, s.normal = -(lamp.direction * s.axes).xy;
    if (isFlat(lamp)) {
        vec2 side = (lamp.shape == SHAPE_DISC ? lamp.breadth : length(lamp.across)) * vec2(-s.normal.y, s.normal.x);
        s.longitudes = atan(vec2(-side.y, side.y), s.center.x + vec2(-side.x, side.x));
    } else {
        s.longitudes = vec2(-1.0, 1.0) * (s.center.x > lamp.breadth ? asin(lamp.breadth / s.center.x) : PI);
    }
    return s;
}

// The first and the last that the lamp fills, at the longitude with this cosine and sine.
vec2 latitudesOf(Light lamp, Sweep s, vec2 meridian) {
    if (isFlat(lamp)) {
        float slant = max(dot(meridian, s.normal), 1e-12), aside = s.center.x * meridian.y / slant;
        float reach = lamp.shape == SHAPE_DISC ? sqrt(max(square(lamp.breadth) - square(aside), 0.0)) : lamp.breadth;
        return atan(s.center.z + vec2(-reach, reach), vec2(s.center.x * s.normal.x / slant));
    }
    vec2 ends = s.center.z + vec2(-1.0, 1.0) * length(lamp.across), ahead = vec2(s.center.x * meridian.x);
    float radius = sqrt(max(square(lamp.breadth) - square(s.center.x * meridian.y), 0.0));
    vec2 caps = asin(min(radius * inversesqrt(ends * ends + ahead * ahead + 1e-30), 1.0));
    return clamp(atan(ends, ahead + 1e-20) + vec2(-caps.x, caps.y), -0.5 * PI, 0.5 * PI);
}

// A direction toward a lamp.
struct Aim {
    vec3 l;
    float steradians; // That it stands for: the inverse of its density, or 0 if it misses.
};

Aim aimAt(Light lamp, vec3 center, vec2 u) {
    if (lamp.shape == SHAPE_SPHERE) {
        float steradians = solidAngle(lamp, center), versine = u.x * steradians / (2.0 * PI);
        return Aim(basisAround(direction(center)) * vec3(sqrt(versine * (2.0 - versine)) * vec2(cos(2.0 * PI * u.y), sin(2.0 * PI * u.y)), 1.0 - versine), steradians);
    }
    Sweep s = sweepOf(lamp, center);
    float longitude = mix(s.longitudes.x, s.longitudes.y, u.x);
    vec2 meridian = vec2(cos(longitude), sin(longitude)), latitudes = latitudesOf(lamp, s, meridian);
    float latitude = mix(latitudes.x, latitudes.y, u.y), cosine = cos(latitude);
    return Aim(s.axes * vec3(meridian * cosine, sin(latitude)), max((s.longitudes.y - s.longitudes.x) * (latitudes.y - latitudes.x) * cosine, 0.0));
}

// What aimAt would have said of a direction.
Aim aimAlong(Light lamp, vec3 center, vec3 l) {
    if (lamp.shape == SHAPE_SPHERE) return Aim(l, dot(center, l) > 0.0 && length(cross(center, l)) < lamp.breadth ? solidAngle(lamp, center) : 0.0);
    Sweep s = sweepOf(lamp, center);
    vec3 local = l * s.axes;
    float cosine = max(length(local.xy), 1e-12);
    vec2 angles = atan(local.yz, vec2(local.x, cosine)), latitudes = latitudesOf(lamp, s, local.xy / cosine);
    vec2 low = vec2(s.longitudes.x, latitudes.x), high = vec2(s.longitudes.y, latitudes.y);
    return Aim(l, all(greaterThan(angles, low)) && all(lessThan(angles, high)) ? (high.x - low.x) * (high.y - low.y) * cosine : 0.0);
}

// It ends a little short, so that a ceiling which a lamp lies in hides none of it.
float distanceAlong(Light lamp, vec3 center, vec3 l) {
    if (isFlat(lamp)) return 0.999 * dot(center, lamp.direction) / min(dot(l, lamp.direction), -1e-12);
    vec3 core = nearestOfCore(lamp, center, l), miss = cross(core, l);
    return 0.999 * max(dot(core, l) - sqrt(max(square(lamp.breadth) - dot(miss, miss), 0.0)), 0.0);
}
