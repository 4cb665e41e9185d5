// The vertex shader of glyphs and plain rectangles.
layout(location = 0) in vec4 place; // xy on screen, −1 … 1; zw in the atlas, in texels
layout(location = 1) in vec4 vertex_color;

out vec2 texel;
flat out vec4 quad_color;

void main() {
    texel = place.zw;
    quad_color = vertex_color;
    gl_Position = vec4(place.xy, 0.0, 1.0);
}
