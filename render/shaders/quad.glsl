// A corner of a glyph or of a plain rectangle.
layout(location = 0) in vec4 place; // in the picture, −1 … 1; and among the glyphs, in texels
layout(location = 1) in vec4 shade;

out vec2 texel;
flat out vec4 tone;

void main() {
    texel = place.zw;
    tone = shade;
    gl_Position = vec4(place.xy, 0.0, 1.0);
}
