// Marches a ray through the smoke: L = ∫ T σ (albedo · light + glow) ds, with T = exp(−∫ σ ds).
uniform sampler3D temperature, flame, cyan, magenta, yellow;
uniform float flame_brightness, inverse_flame;
uniform vec3 albedo, hot_albedo;
uniform float glow, inverse_hot;
uniform float step_length; // between samples
uniform vec3 smoke_low, smoke_high;

const float OPAQUE = 0.003; // a transmittance
const float MAX_SUBSTEPS = FINE != 0 ? 24.0 : 4.0;

struct SmokeIntegral {
    vec3 radiance;
    float transmittance;
    vec2 moments; // ∫ t dα and ∫ t² dα, which locate the smoke for the particles
};

// The light that a flame gives per length. It goes from dull red through yellow to white.
vec3 flame_light(vec3 x) {
#if FLAME
    float f = clamp(textureLod(flame, x / size, 0.0).r * inverse_flame, 0.0, 3.0);
    return 30.0 * flame_brightness * f * smoothstep(0.02, 0.15, f) * vec3(1.0, 0.07 + 0.3 * f, 0.004 + 0.04 * f * f);
#else
    return vec3(0.0);
#endif
}

// What the dyes leave of the light.
vec3 dye_filter(vec3 x) {
#if DYES
    vec3 at = x / size;
    vec3 dyes = vec3(textureLod(cyan, at, 0.0).r, textureLod(magenta, at, 0.0).r, textureLod(yellow, at, 0.0).r);
    return pow(clamp(1.0 - dyes / max(textureLod(density, at, 0.0).r, 1e-12), 0.0, 1.0), vec3(2.2));
#else
    return vec3(1.0);
#endif
}

// The radiance that smoke scatters and emits. Its glow goes from dull red through yellow to white.
// Burning smoke is sooty, and scatters little.
vec3 smoke_color(vec3 x, vec3 light) {
    light *= dye_filter(x);
#if HEAT
    float heat = clamp(textureLod(temperature, x / size, 0.0).r * inverse_hot, 0.0, 4.0);
    float square = heat * heat, fire = glow * square * heat;
    return mix(albedo, hot_albedo, min(heat, 1.0)) * light / (1.0 + 25.0 * fire) +
           fire * vec3(3.0, 0.25 + 0.75 * square, 0.02 + 0.1 * square * square);
#else
    return albedo * light;
#endif
}

// The Henyey–Greenstein phase function, times 4π, mixed with an isotropic one.
float phase(float cosine) {
    const float g = 0.45;
    return 0.6 + 0.4 * (1.0 - g * g) / pow(1.0 + g * g - 2.0 * g * cosine, 1.5);
}

vec3 light_in_smoke(vec3 x, float forward) {
#if FINE
    // The first stretch of the path to the light holds the detail, so it is sampled directly.
    vec4 shadow = shadow_at(x + 1.5 * voxel * to_light);
    shadow.r += 1.5 * voxel * sigma_anywhere(x + 0.75 * voxel * to_light);
#else
    vec4 shadow = shadow_at(x + 0.4 * voxel * to_light);
#endif
    return key_light * (forward * exp(-shadow.r) + 0.06 * shadow.g) + ambient * shadow.b;
}

SmokeIntegral march(vec3 direction, float end) {
    SmokeIntegral smoke = SmokeIntegral(vec3(0.0), 1.0, vec2(0.0));
    vec2 span = intersect_box(smoke_low, smoke_high, eye, direction);
    end = min(end, span.y);
    if (span.x >= end)
        return smoke;
    float ds = (end - span.x) / ceil((end - span.x) / step_length);
    float forward = phase(dot(direction, to_light)), offset = 0.01 + 0.98 * jitter();
    float t = span.x + (offset - 1.0) * ds;
    while (smoke.transmittance > OPAQUE) {
        float s;
        do { // clear air needs no light
            t += ds;
            s = sigma(eye + t * direction);
        } while (s < min_sigma && t < end && flame_light(eye + t * direction).r == 0.0);
        if (t >= end)
            break;
        // A step that absorbs much of the light is subdivided, or dense smoke would be grainy.
        float substeps = clamp(ceil(5.0 * smoke.transmittance * s * ds), 1.0, MAX_SUBSTEPS);
        float substep = 0.0;
        do {
            float at = t + ((substep + offset) / substeps - offset) * ds;
            vec3 x = eye + at * direction;
            float fraction = smoke.transmittance * (1.0 - exp(-sigma(x) * ds / substeps));
            smoke.radiance += fraction * smoke_color(x, light_in_smoke(x, forward));
#if FLAME
            smoke.radiance += (smoke.transmittance - 0.5 * fraction) * ds / substeps * flame_light(x);
#endif
            smoke.moments += fraction * vec2(at, at * at);
            smoke.transmittance -= fraction;
        } while (++substep < substeps && smoke.transmittance > OPAQUE);
    }
    return smoke;
}

// In 2D the smoke is an unshadowed sheet, a thirtieth as thick as the box is long.
SmokeIntegral shade_2d(vec3 direction) {
    float t = (0.5 * size.z - eye.z) / direction.z;
    vec3 x = eye + t * direction;
    vec2 gap = vec2(min(x.x, size.x - x.x), size.y - x.y) * inverse_fade;
    float shown = t > 0.0 && depth_in_box(x) > 0.0 ? min(min(gap.x, gap.y), 1.0) : 0.0;
    float s = shown * shown * extinction * max(textureLod(density, x / size, 0.0).r, 0.0);
    float fraction = 1.0 - exp(-s / 30.0);
    return SmokeIntegral(fraction * smoke_color(x, 0.6 * fraction * key_light + 0.5 * ambient) +
                             shown * 0.1 * flame_light(x),
                         1.0 - fraction, vec2(0.0));
}
