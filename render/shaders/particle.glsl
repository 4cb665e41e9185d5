// The particles' vertex shader. Colour varies with depth, which tells crossing rings apart.
layout(location = 0) in vec3 position; // in cells
uniform float cell;                    // a cell's size in longest sides, the unit of the rest
uniform vec3 eye;
uniform mat3 to_screen; // the inverse of the camera's rays
uniform float focus;
uniform vec3 near, far;
uniform sampler2D depths; // written by raycast.glsl

flat out vec4 radiance; // and its red times the depth

// The fraction of a particle's light that gets past surfaces and smoke.
float visible_fraction(vec3 projected) {
    ivec2 size = textureSize(depths, 0);
    vec2 at = clamp(projected.xy / projected.z * 0.5 + 0.5, 0.0, 1.0) * vec2(size);
    vec4 hit = texelFetch(depths, clamp(ivec2(at), ivec2(0), size - 1), 0);
    vec2 mean = hit.zw / max(hit.y, 1e-6);
    float spread = sqrt(max(mean.y - mean.x * mean.x, 1e-5));
    return projected.z > hit.x
        ? 0.0
        : 1.0 - hit.y * smoothstep(-2.2, 2.2, (projected.z - mean.x) / spread);
}

void main() {
    vec3 projected = to_screen * (position * cell - eye);
    float fraction = isnan(position.x) || projected.z <= 0.0 ? 0.0 : visible_fraction(projected);
    vec3 light = fraction * mix(near, far, smoothstep(-0.2, 0.2, projected.z - focus));
    radiance = vec4(light, light.r * projected.z);
    gl_Position = fraction > 0.0 ? vec4(projected.xy, 0.0, projected.z) : vec4(0.0, 0.0, 2.0, 1.0);
}
