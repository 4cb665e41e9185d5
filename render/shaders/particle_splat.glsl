// A particle's light, to be added to that of the others.
flat in vec3 radiance;
out vec4 color;

void main() {
    color = vec4(radiance, 0.0);
}
