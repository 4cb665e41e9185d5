// The optical depth ∫ σ ds toward the light, for one layer of a coarser grid.
uniform float layer; // 0 … 1 along z

const int SAMPLES = 20;

void main() {
    vec3 x = vec3(screen * 0.5 + 0.5, layer) * size;
    float reach = span_in_box(x, TO_LIGHT).y, depth = 0.0;
    for (int n = 0; n < SAMPLES; n++) {
        // s = reach · t² puts most samples near x, where the shadow's detail comes from.
        float t = (float(n) + 0.5) / float(SAMPLES);
        depth += extinction(x + reach * t * t * TO_LIGHT) * 2.0 * reach * t / float(SAMPLES);
    }
    color = vec4(depth);
}
