// One layer of the shadows, from the layer before it. A voxel holds
//   r: the optical depth ∫ σ ds toward the light,
//   g, b: light that has scattered many times, and a few times. It spreads sideways, and is lost
//      more slowly: the octaves of Wrenninge, Kulla and Lundqvist (2013),
//   a: the key light again, but spreading, for shadows that soften with distance.
uniform sampler2D previous;
uniform mat3 edges;
uniform vec3 corner;
uniform float voxel;
uniform float layer; // 0 … 1
uniform float diagonal;  // ±1: the diagonal that this layer blurs along

layout(location = 0) out vec4 for_next;
layout(location = 1) out vec4 for_volume;

void main() {
    vec2 at = screen * 0.5 + 0.5;
    vec2 aside = vec2(0.45, 0.45 * diagonal) / vec2(textureSize(previous, 0));
    vec3 x = corner + edges * vec3(at, layer), before = x + 0.5 * voxel * to_light;
    vec4 spread =
        0.5 * (textureLod(previous, at + aside, 0.0) + textureLod(previous, at - aside, 0.0));
    float depth = 0.0, solid = 0.0;
#if SMOKE
    // A side of the box that cuts dense smoke is smoothed, or it would beat with the lattice.
    depth = sigma(clamp(before, vec3(1e-5), size - 1e-5)) * voxel *
            smoothstep(-0.5, 1.5, depth_in_box(before) / voxel);
#endif
#if SOLIDS
    // Far from an obstacle the distances stop, and may be less than a voxel.
    float width = min(voxel, 5.0 * sdf_spacing);
    solid =
        depth_in_box(before) < 0.0 ? 0.0 : clamp(0.9 - solid_distance(before) / width, 0.0, 0.95);
#endif
    for_next = vec4(min(textureLod(previous, at, 0.0).r + depth - log(1.0 - solid), 20.0),
                    spread.g * exp(-0.12 * depth) * (1.0 - 0.6 * solid),
                    spread.b * exp(-0.4 * depth) * (1.0 - solid),
                    spread.a * exp(-0.6 * depth) * (1.0 - solid));
    for_volume = for_next;
}
