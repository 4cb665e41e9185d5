// The light on the floor: the fire's irradiance, and the sky's visibility.
out vec4 light;

void main() {
    vec3 x = vec3(floor_point_of(screen * 0.5 + 0.5), 1e-4).xzy;
    light = vec4(min(fire_irradiance(x, vec3(0.0, 1.0, 0.0), 0, 1, FINE == 1 ? 24 : 6, 0.5), 6e4),
                 sky_visibility(x, 0.1));
}
