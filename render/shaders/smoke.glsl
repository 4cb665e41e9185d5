// Marches a ray through the smoke: L = ∫ T σ (albedo · light + glow) ds, with T = exp(−∫ σ ds).
uniform sampler3D temperature;
uniform vec3 albedo, hot_albedo;
uniform float glow, per_hot;
uniform float stride; // between samples
uniform vec3 smoke_low, smoke_high;

const float OPAQUE = 0.003; // a transmittance
const float MOST_PARTS = FINE != 0 ? 24.0 : 4.0;

struct Haze {
    vec3 radiance;
    float transmittance;
    vec2 moments; // ∫ t dα and ∫ t² dα, which tell the points where the smoke lies
};

// What a piece of smoke sends out. Its glow goes from dull red through yellow to white.
// What burns is sooty, and scatters little.
vec3 smoke_color(vec3 x, vec3 light) {
#if HEAT
    float heat = clamp(textureLod(temperature, x / size, 0.0).r * per_hot, 0.0, 4.0);
    float square = heat * heat, fire = glow * square * heat;
    return mix(albedo, hot_albedo, min(heat, 1.0)) * light / (1.0 + 25.0 * fire) +
           fire * vec3(3.0, 0.25 + 0.75 * square, 0.02 + 0.1 * square * square);
#else
    return albedo * light;
#endif
}

// Henyey and Greenstein's, times 4π, and mixed with an even one.
float phase(float cosine) {
    const float g = 0.45;
    return 0.6 + 0.4 * (1.0 - g * g) / pow(1.0 + g * g - 2.0 * g * cosine, 1.5);
}

vec3 light_in_smoke(vec3 x, float forward) {
#if FINE
    // The nearest stretch of the way to the light, which holds the detail, is sampled here.
    vec4 shadow = shadow_at(x + 1.5 * voxel * to_light);
    shadow.r += 1.5 * voxel * sigma_anywhere(x + 0.75 * voxel * to_light);
#else
    vec4 shadow = shadow_at(x + 0.4 * voxel * to_light);
#endif
    return key * (forward * exp(-shadow.r) + 0.06 * shadow.g) + ambient * shadow.b;
}

Haze march(vec3 along, float end) {
    Haze haze = Haze(vec3(0.0), 1.0, vec2(0.0));
    vec2 span = span_in(smoke_low, smoke_high, eye, along);
    end = min(end, span.y);
    if (span.x >= end)
        return haze;
    float ds = (end - span.x) / ceil((end - span.x) / stride);
    float forward = phase(dot(along, to_light)), offset = 0.01 + 0.98 * jitter();
    float t = span.x + (offset - 1.0) * ds;
    while (haze.transmittance > OPAQUE) {
        float s;
        do { // clear air needs no light
            t += ds;
            s = sigma(eye + t * along);
        } while (s < thin && t < end);
        if (t >= end)
            break;
        // A stride that takes much of the ray's light is split, or dense smoke would be grainy.
        float parts = clamp(ceil(5.0 * haze.transmittance * s * ds), 1.0, MOST_PARTS), part = 0.0;
        do {
            float at = t + ((part + offset) / parts - offset) * ds;
            vec3 x = eye + at * along;
            float share = haze.transmittance * (1.0 - exp(-sigma(x) * ds / parts));
            haze.radiance += share * smoke_color(x, light_in_smoke(x, forward));
            haze.moments += share * vec2(at, at * at);
            haze.transmittance -= share;
        } while (++part < parts && haze.transmittance > OPAQUE);
    }
    return haze;
}

// In 2D it is a sheet, a thirtieth as thick as the box is long, with no depth to shade.
Haze sheet(vec3 along) {
    float t = (0.5 * size.z - eye.z) / along.z;
    vec3 x = eye + t * along;
    vec2 gap = vec2(min(x.x, size.x - x.x), size.y - x.y) * sharpness;
    float shown = t > 0.0 && inset(x) > 0.0 ? min(min(gap.x, gap.y), 1.0) : 0.0;
    float s = shown * shown * extinction * max(textureLod(density, x / size, 0.0).r, 0.0);
    float share = 1.0 - exp(-s / 30.0);
    return Haze(share * smoke_color(x, 0.6 * share * key + 0.5 * ambient), 1.0 - share, vec2(0.0));
}
