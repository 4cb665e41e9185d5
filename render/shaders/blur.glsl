// Resamples a picture through four bilinear samples. Half a texel apart from the centre, they make
// the filter (1, 2, 1)² / 16.
uniform sampler2D picture;
uniform float reach; // in its texels

in vec2 screen;
out vec4 color;

void main() {
    vec2 at = screen * 0.5 + 0.5, corner = reach / vec2(textureSize(picture, 0));
    vec2 other = vec2(corner.x, -corner.y);
    color = 0.25 * (texture(picture, at + corner) + texture(picture, at - corner) +
                    texture(picture, at + other) + texture(picture, at - other));
}
