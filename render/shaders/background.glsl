// The scene's surroundings: the backdrop, the floor, and the edges of the box.
uniform vec3 background;
uniform sampler2D floor_light; // from gather_floor.glsl

const float FLOOR_ALBEDO = 0.2;

// As it is shown. The background keeps its colour, and only the light on the floor is tone mapped.
vec3 backdrop(vec3 direction) {
    vec3 sky = exposure * background;
#if FLOOR
    sky *= 1.15 - 0.35 * dot(screen, screen);
    if (direction.y < 0.0 && eye.y > 0.0) {
        // A pool of light under the box, which fades into the backdrop.
        vec3 x = eye - eye.y / direction.y * direction;
        vec2 offset = (x.xz - 0.5 * size.xz) / (0.3 + 0.5 * size.xz);
        float pool = exp(-1.5 * dot(offset, offset));
        vec4 shadow = shadow_at(x), light = textureLod(floor_light, floor_map_of(x.xz), 0.0);
        vec3 studio = key_light * max(to_light.y, 0.0) * mix(shadow.a, shadow.g, 0.15) + 1.1 * ambient * light.a;
        sky = sky * (1.0 - pool * (1.0 - 0.7 * light.a)) +
              tone_map(exposure * FLOOR_ALBEDO * (0.095 * pool * studio + light.rgb / PI));
    }
#endif
    return min(sky, 1.0);
}

// The fraction of the pixel that the box's four edges along z cover, nearer than `end`.
float edges_along(vec3 from, vec3 direction, vec3 box, float end) {
    float coverage = 0.0, square = max(dot(direction.xy, direction.xy), 1e-12);
    for (int n = 0; n < 4; n++) {
        vec2 to = vec2(n & 1, n >> 1) * box.xy - from.xy;
        float t = dot(to, direction.xy) / square, z = from.z + t * direction.z;
        if (t > 0.0 && t < end && z > 0.0 && z < box.z)
            coverage = max(coverage, 1.0 - length(to - t * direction.xy) / (1.2 * pixel_angle * t));
    }
    return coverage;
}

float box_edges(vec3 direction, float end) {
    return max(edges_along(eye, direction, size, end),
               max(edges_along(eye.yzx, direction.yzx, size.yzx, end),
                   edges_along(eye.zxy, direction.zxy, size.zxy, end)));
}
