// The smoke and the obstacles. Lengths are in units of the box's longest side.
uniform vec3 size; // of the box, whose lowest corner is the origin
uniform vec3 to_light;
uniform sampler3D density, temperature, flame, sdf;
uniform float extinction;          // σ at a density of 1
uniform float inverse_burn_rate;
uniform vec3 fade_low, fade_high;  // 1 / the depth over which smoke fades in from each side
uniform float sdf_spacing;         // the cell size of the obstacles' signed distance field
uniform vec3 smoke_low, smoke_high; // a box around all smoke and flame

const float NO_HIT = 1e9, PI = 3.14159265;

in vec2 screen;

struct Medium {
    float sigma; // the extinction coefficient
    float fuel;  // that is burning
    float heat;  // the temperature above ambient
};

// How far a point is inside the box; negative outside.
float depth_in_box(vec3 x) {
    vec3 gap = min(x, size - x);
    return min(min(gap.x, gap.y), gap.z);
}

// The share of the smoke that is shown: none outside the box, and less near a side that fades.
// It falls about exponentially, so that dense smoke too thins out over a long way.
float fade(vec3 x) {
    vec3 s = clamp(min(x * fade_low, (size - x) * fade_high), 0.0, 1.0);
    s *= s * (3.0 - 2.0 * s);
    float shown = s.x * s.y * s.z, rest = 1.0 + 3.0 * (1.0 - shown);
    return shown / (rest * rest);
}

float sigma(vec3 x) {
    return fade(x) * extinction * max(textureLod(density, x / size, 0.0).r, 0.0);
}

Medium trilinear_medium(vec3 x) {
    Medium m = Medium(sigma(x), 0.0, 0.0);
#if FLAME
    m.fuel = fade(x) * inverse_burn_rate * max(textureLod(flame, x / size, 0.0).r, 0.0);
#endif
#if HEAT
    m.heat = textureLod(temperature, x / size, 0.0).r;
#endif
    return m;
}

// The distance to the obstacles, grown by half a cell so that thin sheets have no holes.
float solid_distance(vec3 x) {
    return (textureLod(sdf, x / size, 0.0).r - 0.55) * sdf_spacing;
}

// The slab test: where a ray enters and leaves a box. It hits only if the first is the smaller.
vec2 intersect_box(vec3 low, vec3 high, vec3 from, vec3 direction) {
    vec3 inverse = 1.0 / mix(direction, vec3(1e-9), equal(direction, vec3(0.0)));
    vec3 a = (low - from) * inverse, b = (high - from) * inverse;
    vec3 near = min(a, b), far = max(a, b);
    return vec2(max(max(near.x, near.y), max(near.z, 0.0)), min(min(far.x, far.y), far.z));
}
