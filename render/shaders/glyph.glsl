// Fills a glyph or a plain rectangle, with the glyph atlas as its opacity.
uniform sampler2D glyphs;

in vec2 texel;
flat in vec4 quad_color;
out vec4 color;

void main() {
    color = vec4(quad_color.rgb, quad_color.a * texelFetch(glyphs, ivec2(texel), 0).r);
}
