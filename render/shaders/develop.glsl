// Makes the picture from the layers, and from the bloom of what they emit.
uniform sampler2D scattered_layer, emitted_layer, behind_layer, halo;
uniform float bloom; // the share of the emitted light that goes into the halo

out vec4 color;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 emitted = texelFetch(emitted_layer, pixel, 0).rgb;
    if (bloom > 0.0)
        emitted = mix(emitted, textureLod(halo, gl_FragCoord.xy / vec2(textureSize(emitted_layer, 0)), 0.0).rgb, bloom);
    color = develop(texelFetch(scattered_layer, pixel, 0), emitted, texelFetch(behind_layer, pixel, 0));
}
