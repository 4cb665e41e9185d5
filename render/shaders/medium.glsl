// The smoke and its light, for both passes. Lengths are in units of the box's longest side.
uniform sampler3D density;
uniform vec3 size; // of the box, whose lowest corner is the origin

const float EXTINCTION = 45.0; // σ per unit of density and of length
const vec3 TO_LIGHT = normalize(vec3(-0.55, 0.75, 0.45));

in vec2 screen;
out vec4 color;

float extinction(vec3 x) {
    return EXTINCTION * max(textureLod(density, x / size, 0.0).r, 0.0);
}

// Where a ray enters and leaves the box; it misses if the first is the greater.
vec2 span_in_box(vec3 from, vec3 along) {
    vec3 inverse = 1.0 / mix(along, vec3(1e-9), equal(along, vec3(0.0)));
    vec3 a = -from * inverse, b = (size - from) * inverse;
    vec3 near = min(a, b), far = max(a, b);
    return vec2(max(max(near.x, near.y), max(near.z, 0.0)), min(min(far.x, far.y), far.z));
}
