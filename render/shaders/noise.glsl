uniform sampler2D blue_noise;

// From 0 to 1, and evenly spread over neighbouring pixels with no pattern. Each `kind` is another.
float noise(int kind) {
    return texelFetch(blue_noise, (ivec2(gl_FragCoord.xy) + kind * ivec2(23, 41)) & 63, 0).r;
}
