// No path meets a lamp. So a surface finds those with a size in two ways, which the power heuristic
// weighs: it aims at one that it has chosen, and it looks for any along a direction from its glossy lobes.

vec4 glossyShares(Shading at) {
    vec4 shares = lobeShares(at) * vec4(0.0, 0.0, 1.0, 1.0);
    return shares / max(shares.z + shares.w, 1e-20);
}

// The true odds of choosing a lamp would cost a walk down the tree. Any guess that both ways share is unbiased.
LightSample weighedSample(Shading at, Light lamp, Aim aim, float densityInLobes, bool fromLobes) {
    float odds = float(min(rayScene.lights - rayScene.suns, 16u));
    float ratio = odds * densityInLobes * aim.steradians; // Of the lobes' density to the lamp's.
    vec3 lux = lampRadiance(lamp, at.p) * aim.steradians * (fromLobes ? odds * ratio : 1.0) / (1.0 + ratio * ratio);
    return LightSample(aim.l, distanceAlong(shrunkFor(lamp, at.p), lamp.position - at.p, aim.l), lux, 0.0, lamp.faces != 0u, rayToward(lamp));
}

LightSample sampleAnyLamp(Shading at, float choice, vec2 u) {
    ChosenLight chosen = chooseLight(true, at.p, at.n, 0.1, choice);
    Light lamp = sceneLights[chosen.index];
    if (chosen.odds == 0.0 || !spans(lamp, at.p, POINT_ANGLE)) return sampleChosen(true, chosen, at.p, u);
    lamp.color *= chosen.odds;
    Aim aim = aimAt(shrunkFor(lamp, at.p), lamp.position - at.p, u);
    return weighedSample(at, lamp, aim, scatterDensity(at, glossyShares(at), aim.l), false);
}

bool mayHoldLampsAlong(LampNode node, vec3 p, vec3 l) {
    vec3 slope = 1.0 / mix(l, vec3(1e-12), lessThan(abs(l), vec3(1e-12))), a = (node.low - p) * slope, b = (node.high - p) * slope;
    float enters = max(largest(min(a, b)), 0.0);
    return node.strength > 0.0 && enters <= -largest(-max(a, b)) && distance(p, clamp(p, node.low, node.high)) < node.range;
}

// Lamps hide nothing, so a direction may pass through several. It takes one, by their light.
LightSample sampleLampsInLobe(Shading at, vec2 choices, vec2 u) {
    LightSample chosen = noLight();
    if (glossyShares(at) == vec4(0.0)) return chosen;
    float alpha, sum = 0.0;
    vec3 l = sampleScatter(at, glossyShares(at), choices.x, u, alpha);
    float density = scatterDensity(at, glossyShares(at), l);
    uint node = 0u, span = rayScene.lampSpan, first = rayScene.suns;
    do {
        bool entered = mayHoldLampsAlong(lampNodes[node], at.p, l);
        if (entered && span > LEAF_LAMPS) {
            node = 4u * node + 1u, span /= 4u;
        } else {
            for (uint i = first; entered && i < min(first + span, rayScene.lights); i++) {
                Light lamp = sceneLights[i];
                if (!spans(lamp, at.p, POINT_ANGLE)) continue;
                LightSample s = weighedSample(at, lamp, aimAlong(shrunkFor(lamp, at.p), lamp.position - at.p, l), density, true);
                float weight = largest(s.lux);
                if (weight > 0.0 && takes(weight / (sum += weight), choices.y)) chosen = s, chosen.lux /= weight;
            }
            for (first += span; node > 0u && node % 4u == 0u; span *= 4u) node = node / 4u - 1u;
            node += uint(node > 0u);
        }
    } while (node > 0u);
    chosen.lux *= sum;
    return chosen;
}
