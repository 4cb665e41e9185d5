// The fire as a few spherical lights, shadowed by the coarse medium.
uniform sampler3D coarse;
uniform vec3 lattice_cell;
uniform int light_count;
uniform vec4 light_spheres[64];     // centres and radii
uniform vec3 light_intensities[64]; // ∫ emission dV

// ∫ σ ds over a stretch of a ray, in steps that lengthen along it.
float optical_depth(vec3 from, vec3 direction, float start, float end, int steps) {
    vec2 span = intersect_box(vec3(0.0), size, from, direction);
    start = max(start, span.x);
    float reach = max(min(end, span.y) - start, 0.0), depth = 0.0;
    for (int n = 0; n < steps; n++) {
        float s = (float(n) + 0.5) / float(steps);
        depth += 2.0 * s * textureLod(coarse, (from + (start + s * s * reach) * direction) / size, 0.0).a;
    }
    return depth * reach / float(steps);
}

// The irradiance from the lights first, first + stride, …; with a zero normal, from all sides.
// `penetration` scales the optical depth, for the light that scatters its way through.
vec3 fire_irradiance(vec3 x, vec3 normal, int first, int stride, int steps, float penetration) {
    vec3 sum = vec3(0.0);
    for (int n = first; n < light_count; n += stride) {
        vec3 to = light_spheres[n].xyz - x;
        float radius = light_spheres[n].w, apart = max(length(to), 1e-6);
        float softened = apart * apart + 0.5 * radius * radius;
        float facing = normal == vec3(0.0) ? 1.0 : dot(normal, to) * inversesqrt(softened);
        if (facing <= 0.0)
            continue;
        float depth = steps > 0 ? optical_depth(x, to / apart, 0.0, apart - radius, steps) : 0.0;
        sum += light_intensities[n] * facing * exp(-penetration * depth) / softened;
    }
    return float(stride) * sum;
}

// The floor's light map reaches to the horizon. These convert between it and the floor's x and z.
vec2 floor_map_of(vec2 x) {
    vec2 offset = x - 0.5 * size.xz;
    return 0.5 + 0.5 * offset / (abs(offset) + 0.4);
}

vec2 floor_point_of(vec2 map) {
    vec2 s = 2.0 * map - 1.0;
    return 0.5 * size.xz + 0.4 * s / (1.0 - abs(s));
}

// The share of the sky's light that arrives from the directions above `lowest`, a sine of the
// elevation. They lie on a Fibonacci spiral.
float sky_visibility(vec3 x, float lowest) {
    const int RAYS = FINE == 1 ? 14 : 4;
    float sum = 0.0;
    for (int n = 0; n < RAYS; n++) {
        float up = mix(1.0, lowest, pow((float(n) + 0.5) / float(RAYS), 1.4)), turn = 2.39996 * float(n);
        vec3 direction = vec3(sqrt(1.0 - up * up) * vec2(cos(turn), sin(turn)), up).xzy;
        float depth = optical_depth(x, direction, 0.4 * lattice_cell.y, 0.4, FINE == 1 ? 8 : 4);
        sum += 0.7 * exp(-0.7 * depth) + 0.3 / (1.0 + 0.5 * depth);
    }
    return sum / float(RAYS);
}
