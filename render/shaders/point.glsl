// Places a particle. Near ones are warm and far ones cool, which tells crossing rings apart.
layout(location = 0) in vec3 position; // m
uniform vec3 origin;                   // m
uniform float longest_side;            // m; the unit of the lengths below
uniform vec3 eye;
uniform mat3 to_screen; // the inverse of the camera's rays
uniform float focus;    // from the eye to the middle of the box
uniform float brightness;

const vec3 NEAR = vec3(1.5, 0.85, 0.35), FAR = vec3(0.25, 0.65, 1.6);

flat out vec3 radiance;

void main() {
    vec3 seen = to_screen * ((position - origin) / longest_side - eye);
    radiance = brightness * mix(NEAR, FAR, smoothstep(-0.2, 0.2, seen.z - focus));
    gl_Position = isnan(position.x) ? vec4(0.0, 0.0, 2.0, 1.0) : vec4(seen.xy, 0.0, seen.z);
}
