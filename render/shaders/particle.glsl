// Places a particle. Near ones and far ones differ in colour, which tells crossing rings apart.
layout(location = 0) in vec3 position; // in cells
uniform float cell;                    // over the box's longest side, the unit of the rest
uniform vec3 eye;
uniform mat3 to_screen; // the inverse of the camera's rays
uniform float focus;
uniform vec3 near, far;
uniform sampler2D depths; // as raycast.glsl leaves them

flat out vec3 radiance;

// The share of its light that gets past surfaces and smoke.
float seen_share(vec3 seen) {
    ivec2 size = textureSize(depths, 0);
    vec2 at = clamp(seen.xy / seen.z * 0.5 + 0.5, 0.0, 1.0) * vec2(size);
    vec4 met = texelFetch(depths, clamp(ivec2(at), ivec2(0), size - 1), 0);
    return seen.z > met.x ? 0.0 : 1.0 - met.y * smoothstep(-2.2, 2.2, (seen.z - met.z) / met.w);
}

void main() {
    vec3 seen = to_screen * (position * cell - eye);
    float share = isnan(position.x) || seen.z <= 0.0 ? 0.0 : seen_share(seen);
    radiance = share * mix(near, far, smoothstep(-0.2, 0.2, seen.z - focus));
    gl_Position = share > 0.0 ? vec4(seen.xy, 0.0, seen.z) : vec4(0.0, 0.0, 2.0, 1.0);
}
