uniform sampler2D glyphs;

in vec2 texel;
flat in vec4 tone;
out vec4 color;

void main() {
    color = vec4(tone.rgb, tone.a * texelFetch(glyphs, ivec2(texel), 0).r);
}
