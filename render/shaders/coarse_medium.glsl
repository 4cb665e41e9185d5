// One layer of the medium averaged on a coarse lattice: the emission that escapes its surroundings,
// and σ. An obstacle counts as dense smoke.
uniform float layer; // 0 … 1
uniform vec3 lattice_cell;

out vec4 average;

const int TAPS = FINE == 1 ? 3 : 2; // along an edge

void main() {
    vec3 center = vec3(screen * 0.5 + 0.5, layer) * size;
    float opaque = 3.0 / max(max(lattice_cell.x, lattice_cell.y), lattice_cell.z);
    average = vec4(0.0);
#if SMOKE
    if (all(greaterThan(center + lattice_cell, smoke_low)) &&
        all(lessThan(center - lattice_cell, smoke_high)))
        for (int n = 0; n < TAPS * TAPS * TAPS; n++) {
            vec3 tap = (vec3(n % TAPS, n / TAPS % TAPS, n / (TAPS * TAPS)) + 0.5) / float(TAPS);
            Medium m = trilinear_medium(center + (tap - 0.5) * lattice_cell);
            average += vec4(emission(m) / (1.0 + 0.03 * m.sigma), min(m.sigma, 2.0 * opaque)) /
                       float(TAPS * TAPS * TAPS);
        }
#endif
#if SOLIDS
    // Far from an obstacle the distances stop, and may be less than a cell.
    float width = min(3.0 / opaque, 8.0 * sdf_spacing);
    average.a += opaque * clamp(0.4 - solid_distance(center) / width, 0.0, 1.0);
#endif
}
