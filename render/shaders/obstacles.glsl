// Finds the obstacles by sphere tracing their signed distance field, and shades them.
uniform vec3 solid_albedo;
uniform vec3 solid_low, solid_high;

// Returns the distance to the hit and the pixel's coverage. Near misses antialias the outline.
vec2 trace_solids(vec3 direction, float end) {
    vec2 span = intersect_box(solid_low, solid_high, eye, direction), best = vec2(NO_HIT, 0.0);
    end = min(end, span.y);
    float t = span.x;
    for (int n = 0; n < 400 && t < end; n++) {
        float gap = solid_distance(eye + t * direction), coverage = 1.0 - gap / (pixel_angle * t);
        if (coverage > best.y)
            best = vec2(t, coverage);
        if (coverage > 0.9)
            return vec2(max(t + gap, span.x), 1.0);
        t += max(gap, 0.25 * sdf_spacing);
    }
    return best;
}

// The SDF's gradient, from four samples on a tetrahedron. Where the box cuts an obstacle, it is the
// box's normal.
vec3 solid_normal(vec3 x) {
    if (depth_in_box(x) < 1e-5 && solid_distance(x) < -0.3 * sdf_spacing)
        return normalize(step(size - 1e-5, x) - step(x, vec3(1e-5)));
    vec2 e = vec2(0.7, -0.7) * sdf_spacing;
    vec3 slope = e.xyy * solid_distance(x + e.xyy) + e.yyx * solid_distance(x + e.yyx) +
                 e.yxy * solid_distance(x + e.yxy) + e.xxx * solid_distance(x + e.xxx);
    return slope * inversesqrt(max(dot(slope, slope), 1e-24)); // it is 0 far from any obstacle
}

// Lambertian diffuse light, a Blinn–Phong highlight, and a rim light.
vec3 shade_solid(vec3 x, vec3 direction) {
    vec3 normal = solid_normal(x);
    vec4 shadow = shadow_at(x + 2.0 * voxel * (normal + 0.5 * to_light));
    float facing = max(dot(normal, to_light), 0.0) * shadow.a;
    float highlight = pow(max(dot(normal, normalize(to_light - direction)), 0.0), 48.0);
    float rim = pow(1.0 - clamp(-dot(normal, direction), 0.0, 1.0), 4.0);
    vec3 above = x + 1.3 * lattice_cell * normal;
    vec3 fill = ambient * (0.65 + 0.3 * normal.y) * gathered_at(above).a + 0.025 * key_light * shadow.g;
#if EMITS
    fill += fire_irradiance(above, normal, pass, passes, FINE == 1 ? 10 : 0, 1.0) / PI;
#endif
    return solid_albedo * (0.4 * key_light * facing + fill) + 0.2 * key_light * facing * highlight +
           (0.02 + 0.2 * rim) * ambient;
}
