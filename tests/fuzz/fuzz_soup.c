/* Fuzzes triangle soups. Each byte picks a lattice node as a corner, so degenerate cases abound. */
#include "tests/fuzz/mesh_checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    double vertices[64][3];
    int32_t triangles[48][3];
    Mesh mesh = {COUNT_OF(vertices), 0, vertices, triangles};
    for (int i = 0; i < 3 * COUNT_OF(vertices); i++)
        vertices[i / 3][i % 3] = i / 3 >> 2 * (i % 3) & 3;
    for (size_t i = 0; i < size && i < 3 * (size_t)COUNT_OF(triangles); i++) {
        triangles[i / 3][i % 3] = data[i] % COUNT_OF(vertices);
        mesh.triangle_count += i % 3 == 2;
    }
    require_valid_field(&mesh);
    return 0;
}
