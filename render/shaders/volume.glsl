// Marches a ray through the smoke: absorption, and light scattered once toward the eye.
uniform sampler3D light_depth;
uniform vec3 eye;
uniform mat3 rays;
uniform float stride; // between samples
uniform bool is_flat;

const vec3 KEY = vec3(1.9, 1.65, 1.35), AMBIENT = vec3(0.10, 0.13, 0.19);

float depth_to_light(vec3 x) {
    return textureLod(light_depth, x / size, 0.0).r;
}

// The second term stands in for light that has scattered many times.
vec3 light_at(vec3 x) {
    float depth = depth_to_light(x);
    return KEY * (0.8 * exp(-depth) + 0.2 * exp(-0.2 * depth)) + AMBIENT;
}

vec3 backdrop(vec3 along) {
    vec3 sky = mix(vec3(0.014, 0.017, 0.026), vec3(0.003, 0.004, 0.008), screen.y * 0.5 + 0.5);
    if (is_flat || along.y >= 0.0 || eye.y <= 0.0)
        return sky;
    vec3 x = eye - eye.y / along.y * along;
    vec2 span = span_in_box(x, TO_LIGHT), offset = x.xz - 0.5 * size.xz;
    float lit = span.x < span.y ? exp(-0.5 * depth_to_light(x + span.x * TO_LIGHT)) : 1.0;
    return sky + 0.05 * (KEY * lit + 3.0 * AMBIENT) * exp(-3.5 * dot(offset, offset));
}

// Starting each ray at its own offset turns bands into fine grain.
float jitter() {
    return fract(dot(floor(gl_FragCoord.xy), vec2(0.7548777, 0.5698403)));
}

vec3 march(vec3 along, vec2 span) {
    vec3 radiance = vec3(0.0);
    float transmittance = 1.0;
    for (float t = span.x + jitter() * stride; t < span.y && transmittance > 0.004; t += stride) {
        vec3 x = eye + t * along;
        float opacity = 1.0 - exp(-extinction(x) * stride);
        radiance += transmittance * opacity * light_at(x);
        transmittance *= 1.0 - opacity;
    }
    return radiance + transmittance * backdrop(along);
}

// A 2D scene is a sheet, with no depth to shade.
vec3 sheet(vec3 along, vec2 span) {
    if (span.x >= span.y)
        return backdrop(along);
    float opacity = 1.0 - exp(-0.04 * extinction(eye + span.x * along));
    return vec3(0.02, 0.025, 0.04) + KEY * opacity * opacity;
}

void main() {
    vec3 along = normalize(rays * vec3(screen, 1.0));
    vec2 span = span_in_box(eye, along);
    vec3 radiance = is_flat ? sheet(along, span) : march(along, span);
    color = vec4(pow(1.0 - exp(-radiance), vec3(1.0 / 2.2)) + (jitter() - 0.5) / 255.0, 1.0);
}
