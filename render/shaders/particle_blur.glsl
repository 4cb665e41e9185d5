// Blurs the particles' summed light, and blends it over the picture.
uniform sampler2D splats;

in vec2 screen;
out vec4 color;

void main() {
    // Four bilinear samples at the pixel's corners make the filter (1, 2, 1)² / 16.
    vec2 at = screen * 0.5 + 0.5, corner = 0.5 / vec2(textureSize(splats, 0));
    vec2 other = vec2(corner.x, -corner.y);
    vec3 radiance = 0.25 * (texture(splats, at + corner) + texture(splats, at - corner) +
                            texture(splats, at + other) + texture(splats, at - other)).rgb;
    // Reinhard's tone curve L / (1 + L) keeps vortex cores brighter than a thin haze.
    vec3 shown = pow(radiance / (1.0 + radiance), vec3(1.0 / 2.2));
    color = vec4(shown, max(max(shown.r, shown.g), shown.b));
}
