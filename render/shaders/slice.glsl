// A plane that shows a field. It is neither lit nor tone mapped, so it matches the colour bar.
uniform sampler3D field;
uniform sampler2D colormap; // in sRGB, which OpenGL decodes
uniform float low, range;
uniform vec3 slice_normal;
uniform float slice_at;

// Returns the distance to the plane, and the pixel's coverage.
vec2 trace_slice(vec3 direction) {
    float t = (slice_at - dot(eye, slice_normal)) / dot(direction, slice_normal);
    vec3 x = eye + t * direction;
    vec3 gap = min(x, size - x) + slice_normal;
    float coverage = clamp(0.5 + min(min(gap.x, gap.y), gap.z) / (pixel_angle * t), 0.0, 1.0);
    return t > 0.0 && coverage > 0.0 ? vec2(t, coverage) : vec2(NO_HIT, 0.0);
}

vec3 slice_color(vec3 x) {
    float place = clamp((textureLod(field, x / size, 0.0).r - low) / range, 0.0, 1.0);
    return textureLod(colormap, vec2((0.5 + 255.0 * place) / 256.0, 0.5), 0.0).rgb;
}
