// The key and ambient lights, and the volumes of light that earlier passes have computed.
uniform vec3 key_light, ambient;
uniform sampler3D shadows, gathered; // from shadow_sweep.glsl and gather_volume.glsl
uniform mat3 to_lattice;
uniform vec3 corner;
uniform float voxel;
uniform float pixel_angle; // the angle that one pixel subtends
uniform int pass, passes;  // the picture is their mean

vec3 eye;

vec4 shadow_at(vec3 x) {
    return textureLod(shadows, to_lattice * (x - corner), 0.0);
}

vec4 gathered_at(vec3 x) {
    return textureLod(gathered, x / size, 0.0);
}
