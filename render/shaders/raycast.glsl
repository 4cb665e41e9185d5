// Casts one ray per pixel: finds the nearest surface, and integrates the smoke in front of it.
uniform vec3 eye_opening, eye_closing; // as the shutter opens and closes
uniform mat3 rays_opening, rays_closing;
uniform vec2 subpixel; // the offset of this pass's rays on the screen
uniform vec2 strata;   // this pass's place along a step, and in the shutter's time

#if DIRECT
out vec4 color;
#else
// As in tone.glsl. With what is emitted goes the depth, weighted by the opacity and by the red.
layout(location = 0) out vec4 scattered_layer;
layout(location = 1) out vec4 emitted_layer;
layout(location = 2) out vec4 behind_layer;
#if PARTICLES
// The depth of the surface; the opacity of the smoke, and the two moments of its depth.
layout(location = 3) out vec4 depths;
#endif
#endif

void main() {
    moment = BLUR == 1 ? fract(strata.y + noise(2)) - 0.5 : 0.0;
    eye = mix(eye_opening, eye_closing, moment + 0.5);
    vec3 on_screen = vec3(screen + subpixel, 1.0);
    vec3 ray = mix(rays_opening * on_screen, rays_closing * on_screen, moment + 0.5);
    vec3 direction = normalize(ray);
    vec4 behind = vec4(is_transparent ? vec3(0.0) : backdrop(direction), 0.0), surface = vec4(0.0);
    vec2 plane = vec2(NO_HIT, 0.0), solid = plane;
#if SLICE
    plane = trace_slice(direction);
    behind = mix(behind, vec4(slice_color(eye + min(plane.x, 1e3) * direction), 1.0), plane.y);
#endif
#if SOLIDS && IS_2D
    solid = trace_slice(direction);
    solid.y *= clamp(0.5 - (solid_distance(eye + min(solid.x, 1e3) * direction) +
                            0.55 * sdf_spacing) /
                               (pixel_angle * solid.x), 0.0, 1.0);
    surface = solid.y * vec4(solid_albedo, 1.0);
#elif SOLIDS
    solid = trace_solids(direction, plane.x);
    if (solid.y > 0.0)
        surface = solid.y * vec4(shade_solid(eye + solid.x * direction, direction), 1.0);
#endif
    float end = solid.y > 0.5 ? solid.x : plane.y > 0.5 ? plane.x : NO_HIT;
    float surface_depth = solid.y * solid.x + (1.0 - solid.y) * plane.y * plane.x;
#if BOX
    float edge = 0.6 * box_edges(direction, end);
    surface = mix(surface, vec4(0.2, 0.23, 0.28, 1.0), edge);
    surface_depth = mix(surface_depth, distance(eye, 0.5 * size), edge);
#endif
    SmokeIntegral smoke = CLEAR_AIR;
#if SMOKE && IS_2D
    smoke = shade_2d(direction);
#elif SMOKE
    smoke = march(direction, end, 0.001 + 0.998 * fract(strata.x + noise(0) / float(passes)));
#endif
    float opacity = 1.0 - smoke.transmittance, per_length = inversesqrt(dot(ray, ray));
    vec4 scattered = vec4(smoke.scattered, opacity) + smoke.transmittance * surface;
    scattered.rgb *= exposure;
#if DIRECT
    color = develop(scattered, exposure * smoke.emitted, behind);
#else
    float depth = smoke.moments.x + exposure * smoke.moments.z + smoke.transmittance * surface_depth;
    scattered_layer = scattered / float(passes);
    emitted_layer = vec4(exposure * smoke.emitted, depth * per_length) / float(passes);
    behind_layer = behind / float(passes);
#if PARTICLES
    depths = (IS_2D == 1 ? vec4(NO_HIT, 0.0, 0.0, 0.0)
                         : vec4(end * per_length, opacity, smoke.moments.xy * per_length * vec2(1.0, per_length))) /
             float(passes);
#endif
#endif
}
