// One layer of the light in the box: the fire's mean radiance, and the sky's visibility.
uniform float layer; // 0 … 1
uniform float penetration;

out vec4 light;

void main() {
    vec3 x = vec3(screen * 0.5 + 0.5, layer) * size;
    light = vec4(0.0, 0.0, 0.0, 1.0);
#if !SOLIDS
    if (any(lessThan(x + 2.0 * lattice_cell, smoke_low)) ||
        any(greaterThan(x - 2.0 * lattice_cell, smoke_high)))
        return;
#endif
    light.rgb = min(fire_irradiance(x, vec3(0.0), 0, 1, FINE == 1 ? 8 : 3, penetration) / (4.0 * PI), 6e4);
    light.a = sky_visibility(x, -0.25);
}
