// Casts one ray per pixel: finds the nearest surface, integrates the smoke in front, and tone maps.
uniform mat3 rays;
uniform float exposure;
uniform bool is_film;

layout(location = 0) out vec4 color;
#if PARTICLES
// The depth of the surface; the opacity of the smoke, its mean depth, and its spread.
layout(location = 1) out vec4 depths;
#endif

// Tone maps, and encodes as sRGB. The film curve keeps dark tones, and approaches white slowly.
vec3 tone_map(vec3 radiance) {
    vec3 x = max(exposure * radiance, 0.0);
    x = is_film ? x * inversesqrt(1.0 + x * min(x + 0.15, 1e9)) : min(x, 1.0);
    return mix(12.92 * x, 1.055 * pow(x, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, x));
}

void main() {
    vec3 ray = rays * vec3(screen, 1.0), direction = normalize(ray), behind = backdrop(direction);
    vec2 plane = vec2(NO_HIT, 0.0), solid = plane;
    vec3 slice_rgb = vec3(0.0);
#if SLICE
    plane = trace_slice(direction);
    slice_rgb = slice_color(eye + min(plane.x, 1e3) * direction);
#endif
#if SOLIDS && IS_2D
    solid = trace_slice(direction);
    solid.y *= clamp(0.5 - (solid_distance(eye + min(solid.x, 1e3) * direction) +
                            0.55 * sdf_spacing) /
                               (pixel_angle * solid.x), 0.0, 1.0);
    behind = mix(behind, solid_albedo, solid.y);
#elif SOLIDS
    solid = trace_solids(direction, plane.x);
    behind = mix(behind, shade_solid(eye + min(solid.x, 1e3) * direction, direction), solid.y);
#endif
    // Where an obstacle only grazes the pixel, the slice shows past it.
    float slice_cover = plane.y * (1.0 - solid.y);
    float end = solid.y > 0.5 ? solid.x : plane.y > 0.5 ? plane.x : NO_HIT;
#if BOX
    behind = mix(behind, vec3(0.2, 0.23, 0.28), 0.6 * box_edges(direction, end));
#endif
    SmokeIntegral smoke = SmokeIntegral(vec3(0.0), 1.0, vec2(0.0));
#if SMOKE && IS_2D
    smoke = shade_2d(direction);
#elif SMOKE
    smoke = march(direction, end);
#endif
    vec3 shown = tone_map(smoke.radiance + smoke.transmittance * behind);
#if SLICE
    vec3 smoke_shown = tone_map(smoke.radiance);
    shown = mix(shown, smoke_shown + (1.0 - smoke_shown) * smoke.transmittance * slice_rgb,
                slice_cover);
#endif
    color = vec4(shown + (fract(jitter() + 0.5) - 0.5) / 255.0, 1.0);
#if PARTICLES
    float opacity = 1.0 - smoke.transmittance, per_length = inversesqrt(dot(ray, ray));
    vec2 mean = smoke.moments / max(opacity, 1e-6);
    depths = vec4(IS_2D == 1 ? NO_HIT : end * per_length, IS_2D == 1 ? 0.0 : opacity,
                  mean.x * per_length, sqrt(max(mean.y - mean.x * mean.x, 1e-5)));
#endif
}
