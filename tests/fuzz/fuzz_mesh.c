/* Any bytes must give a valid mesh, or an error that names the file. The seeds cover each
 * format. */
#include <string.h>

#include "io/mesh/read.h"
#include "tests/fuzz/mesh_checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Mesh mesh;
    WispNotes notes = {""};
    WispError error = {0};
    if (!mesh_read_memory("input", data, size, &mesh, &notes, &error)) {
        REQUIRE(error.status == WISP_BAD_INPUT && strncmp(error.message, "input:", 6) == 0);
        REQUIRE(!mesh.vertices && !mesh.triangles);
        return 0;
    }
    REQUIRE(mesh.triangle_count > 0);
    for (int64_t i = 0; i < 3 * mesh.vertex_count; i++)
        REQUIRE(isfinite(mesh.vertices[i / 3][i % 3]));
    for (int64_t i = 0; i < 3 * mesh.triangle_count; i++)
        REQUIRE(mesh.triangles[i / 3][i % 3] >= 0 &&
                mesh.triangles[i / 3][i % 3] < mesh.vertex_count);
    require_valid_field(&mesh);
    mesh_free(&mesh);
    return 0;
}
