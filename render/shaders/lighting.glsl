// The two lights, and their shadows as shadow_sweep.glsl leaves them.
uniform vec3 key_light, ambient;
uniform sampler3D shadows;
uniform mat3 to_lattice;
uniform vec3 corner;
uniform float voxel;

uniform vec3 eye;
uniform float pixel_angle; // its angle

vec4 shadow_at(vec3 x) {
    return textureLod(shadows, to_lattice * (x - corner), 0.0);
}

// From 0 to 1, and evenly spread over any few neighbouring pixels. It turns bands into fine grain.
float jitter() {
    return fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
}
