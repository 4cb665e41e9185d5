// Turns light into a picture. A scene is three layers, with premultiplied colours:
//   scattered: the light from smoke and obstacles, and their opacity,
//   emitted: the light of flames and particles,
//   behind: the slice and the backdrop as they are shown, and the slice's opacity.
uniform float exposure;
uniform bool is_film, is_transparent;

float brightest(vec3 c) {
    return max(max(c.r, c.g), c.b);
}

vec3 srgb_encode(vec3 x) {
    return mix(12.92 * x, 1.055 * pow(x, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, x));
}

// It keeps dark tones, and approaches 1 slowly.
float film_curve(float x) {
    return x * inversesqrt(1.0 + x * x);
}

// The curve acts on the brightest component, and the others follow, so the hue stays. Very bright
// light also pales toward white. It does so in a gamma of 2.2, in which that keeps the hue too.
vec3 tone_map(vec3 light) {
    light = clamp(light, 0.0, 1e9);
    float peak = max(brightest(light), 1e-9), excess = max(peak - 0.6, 0.0);
    if (!is_film)
        return min(light, 1.0);
    vec3 color = light / peak;
    if (excess > 0.0)
        color = pow(mix(pow(color, vec3(1.0 / 2.2)), vec3(1.0), excess / (excess + 20.0)), vec3(2.2));
    return film_curve(peak) * color;
}

// The film curve acts on the colour of smoke before its opacity does. Then half-clear smoke is at
// most half white, and a picture with alpha can hold it. This gives the light that has that effect.
vec3 within_opacity(vec4 scattered) {
    float peak = min(brightest(scattered.rgb), 1e9), opacity = max(scattered.a, 1e-9);
    return scattered.rgb * inversesqrt(1.0 + peak * peak * max(1.0 / (opacity * opacity) - 1.0, 0.0));
}

// Gives sRGB, dithered, with a straight alpha. A flame gets the least alpha that holds its light.
vec4 develop(vec4 scattered, vec3 emitted, vec4 behind) {
    vec3 lit = is_film ? within_opacity(scattered)
                       : is_transparent ? min(scattered.rgb, scattered.a) : scattered.rgb;
    vec3 front = tone_map(lit + emitted);
    float cover = is_film || is_transparent ? max(scattered.a, brightest(front)) : scattered.a;
    vec4 shown = vec4(front, cover) + (1.0 - cover) * behind;
    float alpha = is_transparent ? shown.a : 1.0;
    return vec4(srgb_encode(clamp(shown.rgb / max(alpha, 1e-6), 0.0, 1.0)), alpha) +
           0.99 * (noise(1) - 0.5) / 255.0;
}
