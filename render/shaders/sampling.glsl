// Samples the medium along a camera ray: by a cubic spline in a fine picture, and else trilinearly.
uniform sampler3D spline, velocity;
uniform float heat_scale;
uniform float min_sigma; // a smaller σ is invisible
uniform float shutter;   // the time for which it is open, over the box's longest side in metres

float moment; // of this ray, from −1/2 to 1/2 of that time

// Where the smoke that is at x in this moment was at the frame's own time (Kim and Ko, 2007).
vec3 trace_back(vec3 x) {
#if BLUR
    vec3 from = x - moment * shutter * textureLod(velocity, x / size, 0.0).rgb;
    return clamp(from, vec3(1e-6), size - 1e-6);
#else
    return x;
#endif
}

#if FINE
bool is_clear(vec3 x) {
    return textureLod(spline, x / size, 0.0).a < min_sigma;
}

// Eight trilinear samples make one cubic (Sigg and Hadwiger, 2005).
Medium medium_at(vec3 x) {
    vec3 cells = vec3(textureSize(spline, 0)), at = x / size * cells - 0.5;
    vec3 cell = floor(at), f = at - cell, g = 1.0 - f;
    vec3 w1 = 2.0 / 3.0 - 0.5 * f * f * (2.0 - f), w3 = f * f * f / 6.0;
    vec3 below = g * g * g / 6.0 + w1, above = 1.0 - below;
    vec3 a = (cell - 0.5 + w1 / below) / cells, b = (cell + 1.5 + w3 / above) / cells;
#define ALONG_X(y, z)                                  \
    mix(textureLod(spline, vec3(a.x, y, z), 0.0).rgb, \
        textureLod(spline, vec3(b.x, y, z), 0.0).rgb, above.x)
    vec3 c = mix(mix(ALONG_X(a.y, a.z), ALONG_X(b.y, a.z), above.y),
                 mix(ALONG_X(a.y, b.z), ALONG_X(b.y, b.z), above.y), above.z);
    return Medium(fade(x) * c.x, fade(x) * c.y, c.z / heat_scale);
}
#else
bool is_clear(vec3 x) {
    Medium m = trilinear_medium(x);
    return m.sigma + 30.0 * m.fuel < min_sigma;
}

Medium medium_at(vec3 x) {
    return trilinear_medium(x);
}
#endif
