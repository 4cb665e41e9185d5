// The smoke and the obstacles. Lengths are in units of the box's longest side.
uniform vec3 size; // of the box, whose lowest corner is the origin
uniform vec3 to_light;
uniform sampler3D density, sdf;
uniform float extinction; // σ at a density of 1
uniform float inverse_fade;  // 1 / the depth over which smoke fades in from a side
uniform float min_sigma;       // a smaller σ is invisible
uniform float sdf_spacing; // the cell size of the obstacles' signed distance field

const float NO_HIT = 1e9;

in vec2 screen;

// How far a point is inside the box; negative outside.
float depth_in_box(vec3 x) {
    vec3 gap = min(x, size - x);
    return min(min(gap.x, gap.y), gap.z);
}

// The extinction coefficient σ, faded out toward every side of the box but the floor.
float sigma(vec3 x) {
    vec3 gap = vec3(min(x.x, size.x - x.x), size.y - x.y, min(x.z, size.z - x.z));
    float shown = clamp(min(min(gap.x, gap.y), gap.z) * inverse_fade, 0.0, 1.0);
    return shown * shown * extinction * max(textureLod(density, x / size, 0.0).r, 0.0);
}

// The same for a point that may be below the floor.
float sigma_anywhere(vec3 x) {
    return x.y < 0.0 ? 0.0 : sigma(x);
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
