// What stands round the scene: the backdrop, the floor, and the edges of the box.
uniform vec3 background;

vec3 backdrop(vec3 along) {
    vec3 sky = background;
#if FLOOR
    sky *= 1.15 - 0.35 * dot(screen, screen);
    if (along.y < 0.0 && eye.y > 0.0) {
        // A pool of light under the box, which fades into the backdrop.
        vec3 x = eye - eye.y / along.y * along;
        vec2 offset = (x.xz - 0.5 * size.xz) / (0.3 + 0.5 * size.xz);
        vec4 shadow = shadow_at(x);
        vec3 lit = 0.032 * (key * max(to_light.y, 0.0) * mix(shadow.a, shadow.g, 0.2) + ambient);
        sky = mix(sky, 0.7 * sky + lit, exp(-1.5 * dot(offset, offset)));
    }
#endif
    return sky;
}

// The share of the pixel that the four edges along z cover, up to `end`.
float edges_along(vec3 from, vec3 along, vec3 box, float end) {
    float cover = 0.0, square = max(dot(along.xy, along.xy), 1e-12);
    for (int n = 0; n < 4; n++) {
        vec2 to = vec2(n & 1, n >> 1) * box.xy - from.xy;
        float t = dot(to, along.xy) / square, z = from.z + t * along.z;
        if (t > 0.0 && t < end && z > 0.0 && z < box.z)
            cover = max(cover, 1.0 - length(to - t * along.xy) / (1.2 * pixel * t));
    }
    return cover;
}

float box_edges(vec3 along, float end) {
    return max(edges_along(eye, along, size, end),
               max(edges_along(eye.yzx, along.yzx, size.yzx, end),
                   edges_along(eye.zxy, along.zxy, size.zxy, end)));
}
