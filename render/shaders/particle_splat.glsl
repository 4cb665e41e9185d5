// A particle's light, to be added to that of the others.
flat in vec4 radiance;
out vec4 color;

void main() {
    color = radiance;
}
