// Marches a ray through the smoke: L = ∫ T (σ · albedo · light + emission) ds, T = exp(−∫ σ ds).
uniform sampler3D cyan, magenta, yellow;
uniform vec3 albedo, hot_albedo;
uniform float inverse_hot, anisotropy;
uniform float step_length; // between samples

const float OPAQUE = 0.002; // a transmittance
const float MAX_SUBSTEPS = FINE == 1 ? 12.0 : 4.0;

struct SmokeIntegral {
    vec3 scattered, emitted;
    float transmittance;
    vec3 moments; // ∫ t dα, ∫ t² dα and ∫ t d(emitted red), which locate the smoke and the flame
};

const SmokeIntegral CLEAR_AIR = SmokeIntegral(vec3(0.0), vec3(0.0), 1.0, vec3(0.0));

vec4 dyes_and_density(vec3 at) {
    return vec4(textureLod(cyan, at, 0.0).r, textureLod(magenta, at, 0.0).r,
                textureLod(yellow, at, 0.0).r, textureLod(density, at, 0.0).r);
}

// What the dyes leave of the light. The spline reaches a cell further than a trilinear sample, so
// its fringe takes the colour of the cells around.
vec3 dye_filter(vec3 x, Medium m) {
#if DYES
    vec4 sum = dyes_and_density(x / size);
    if (FINE == 1 && extinction * sum.a < 0.2 * m.sigma)
        for (int n = 0; n < 8; n++)
            sum += dyes_and_density(x / size + (2.0 * vec3(n & 1, n >> 1 & 1, n >> 2) - 1.0) /
                                                   vec3(textureSize(density, 0)));
    return pow(clamp(1.0 - sum.rgb / max(sum.a, 1e-12), 0.0, 1.0), vec3(2.2));
#else
    return vec3(1.0);
#endif
}

// Smoke that glows is sooty, and scatters little.
vec3 albedo_at(vec3 x, Medium m) {
#if HEAT
    float heat = clamp(m.heat * inverse_hot, 0.0, 4.0);
    return dye_filter(x, m) * mix(albedo, hot_albedo, min(heat, 1.0)) / (1.0 + 40.0 * glow * heat * heat * heat);
#else
    return dye_filter(x, m) * albedo;
#endif
}

float henyey_greenstein(float g, float cosine) {
    return (1.0 - g * g) / pow(1.0 + g * g - 2.0 * g * cosine, 1.5);
}

// Times 4π: a forward lobe, which gives a bright rim against the light, and a weak backward one.
float phase(float g, float cosine) {
    return 0.7 * henyey_greenstein(g, cosine) + 0.3 * henyey_greenstein(-0.4 * g, cosine);
}

// The radiance that smoke of this colour scatters. Each further scattering takes the colour once
// more, and needs smoke around it.
vec3 scattered_light(vec3 x, float s, vec3 color, vec2 phases) {
    vec4 surroundings = gathered_at(x);
#if FINE
    // The first stretch of the path to each light holds the detail, so it is sampled directly.
    vec4 shadow = shadow_at(x + 1.5 * voxel * to_light);
    float near = 1.5 * voxel * sigma(x + 0.75 * voxel * to_light);
    shadow = vec4(shadow.r + near, shadow.gb * exp(-vec2(0.12, 0.4) * near), 0.0);
    surroundings.a *= 0.45 + 0.55 * exp(-voxel * sigma(x + vec3(0.0, 1.5 * voxel, 0.0)));
#else
    vec4 shadow = shadow_at(x + 0.4 * voxel * to_light);
#endif
    vec3 multiple = s / (s + 20.0) * color * (0.12 * phases.y * shadow.b + 0.06 * color * shadow.g);
    return color * (key_light * (phases.x * exp(-shadow.r) + multiple) + ambient * surroundings.a +
                    (1.0 + color) * surroundings.rgb);
}

// `offset`, from 0 to 1, places the samples within their steps.
SmokeIntegral march(vec3 direction, float end, float offset) {
    SmokeIntegral smoke = CLEAR_AIR;
    vec2 span = BLUR == 1 ? intersect_box(vec3(0.0), size, eye, direction)
                          : intersect_box(smoke_low, smoke_high, eye, direction);
    end = min(end, span.y);
    if (span.x >= end)
        return smoke;
    float ds = (end - span.x) / ceil((end - span.x) / step_length), cosine = dot(direction, to_light);
    vec2 phases = vec2(phase(anisotropy, cosine), phase(0.5 * anisotropy, cosine));
    float t = span.x + (offset - 1.0) * ds;
    while (smoke.transmittance > OPAQUE) {
        vec3 x;
        do { // clear air needs no light
            t += ds;
            x = trace_back(eye + t * direction);
        } while (is_clear(x) && t < end);
        if (t >= end)
            break;
        // A step that absorbs much of the light is subdivided, or dense smoke would be grainy.
        float substeps = clamp(ceil(3.0 * smoke.transmittance * sigma(x) * ds), 1.0, MAX_SUBSTEPS);
        float substep = 0.0, h = ds / substeps;
        do {
            float shift = (substep + offset) * h - offset * ds, at = t + shift;
            vec3 y = clamp(x + shift * direction, vec3(1e-6), size - 1e-6);
            Medium m = medium_at(y);
            float depth = m.sigma * h, absorbed = 1.0 - exp(-depth);
            float fraction = smoke.transmittance * absorbed;
            vec3 emitted = smoke.transmittance * h * (depth > 1e-3 ? absorbed / depth : 1.0) * emission(m);
            smoke.scattered += fraction * scattered_light(y, m.sigma, albedo_at(y, m), phases);
            smoke.emitted += emitted;
            smoke.moments += at * vec3(fraction, fraction * at, emitted.r);
            smoke.transmittance -= fraction;
        } while (++substep < substeps && smoke.transmittance > OPAQUE);
    }
    return smoke;
}

// In 2D the smoke is an unshadowed sheet, a thirtieth as thick as the box is long.
SmokeIntegral shade_2d(vec3 direction) {
    const float THICKNESS = 1.0 / 30.0;
    float t = (0.5 * size.z - eye.z) / direction.z;
    if (t <= 0.0 || depth_in_box(eye + t * direction) <= 0.0)
        return CLEAR_AIR;
    vec3 x = trace_back(eye + t * direction);
    Medium m = medium_at(x);
    float depth = m.sigma * THICKNESS, fraction = 1.0 - exp(-depth);
    vec3 emitted = THICKNESS * (depth > 1e-3 ? fraction / depth : 1.0) * emission(m);
    return SmokeIntegral(fraction * albedo_at(x, m) * (0.42 * fraction * key_light + 0.4 * ambient),
                         emitted, 1.0 - fraction, t * vec3(fraction, fraction * t, emitted.r));
}
