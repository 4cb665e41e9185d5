// One ray: the nearest surface, the smoke before it, and the tone curve.
uniform mat3 rays;
uniform float exposure;
uniform bool is_film;

layout(location = 0) out vec4 color;
#if POINTS
// The depth of the surface; the opacity of the smoke, its mean depth, and its spread.
layout(location = 1) out vec4 depths;
#endif

// The film's curve keeps dark tones as they are, and nears white slowly.
vec3 developed(vec3 radiance) {
    vec3 x = max(exposure * radiance, 0.0);
    x = is_film ? x * inversesqrt(1.0 + x * min(x + 0.15, 1e9)) : min(x, 1.0);
    return mix(12.92 * x, 1.055 * pow(x, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, x));
}

void main() {
    vec3 ray = rays * vec3(screen, 1.0), along = normalize(ray), behind = backdrop(along);
    vec2 plane = vec2(NOWHERE, 0.0), solid = plane;
    vec3 painted = vec3(0.0);
#if SLICE
    plane = trace_slice(along);
    painted = slice_color(eye + min(plane.x, 1e3) * along);
#endif
#if SOLIDS && FLAT
    solid = trace_slice(along);
    solid.y *= clamp(0.5 - (solid_distance(eye + min(solid.x, 1e3) * along) + 0.55 * solid_cell) /
                               (pixel * solid.x), 0.0, 1.0);
    behind = mix(behind, solid_albedo, solid.y);
#elif SOLIDS
    solid = trace_solids(along, plane.x);
    behind = mix(behind, shade_solid(eye + min(solid.x, 1e3) * along, along), solid.y);
#endif
    // Where an obstacle only grazes the pixel, the slice shows past it.
    float paint = plane.y * (1.0 - solid.y);
    float end = solid.y > 0.5 ? solid.x : plane.y > 0.5 ? plane.x : NOWHERE;
#if BOX
    behind = mix(behind, vec3(0.2, 0.23, 0.28), 0.6 * box_edges(along, end));
#endif
    Haze haze = Haze(vec3(0.0), 1.0, vec2(0.0));
#if SMOKE && FLAT
    haze = sheet(along);
#elif SMOKE
    haze = march(along, end);
#endif
    vec3 shown = developed(haze.radiance + haze.transmittance * behind);
#if SLICE
    vec3 veil = developed(haze.radiance);
    shown = mix(shown, veil + (1.0 - veil) * haze.transmittance * painted, paint);
#endif
    color = vec4(shown + (fract(jitter() + 0.5) - 0.5) / 255.0, 1.0);
#if POINTS
    float opacity = 1.0 - haze.transmittance, per_length = inversesqrt(dot(ray, ray));
    vec2 mean = haze.moments / max(opacity, 1e-6);
    depths = vec4(FLAT == 1 ? NOWHERE : end * per_length, FLAT == 1 ? 0.0 : opacity,
                  mean.x * per_length, sqrt(max(mean.y - mean.x * mean.x, 1e-5)));
#endif
}
