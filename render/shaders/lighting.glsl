// The key and ambient lights, and the shadow volume that shadow_sweep.glsl computes.
uniform vec3 key_light, ambient;
uniform sampler3D shadows;
uniform mat3 to_lattice;
uniform vec3 corner;
uniform float voxel;

uniform vec3 eye;
uniform float pixel_angle; // the angle that one pixel subtends

vec4 shadow_at(vec3 x) {
    return textureLod(shadows, to_lattice * (x - corner), 0.0);
}

// Interleaved gradient noise (Jimenez, 2014): from 0 to 1, and evenly spread over neighbouring
// pixels. It turns banding into fine grain.
float jitter() {
    return fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
}
