#include "physics/mesh/mesh.h"

#include <stdlib.h>
#include <string.h>

#include "physics/mesh/vector3.h"

bool mesh_copy(Mesh *copy, const Mesh *mesh, int64_t extra, WispError *error) {
    *copy = *mesh;
    copy->vertices = error_calloc(error, mesh->vertex_count + extra, sizeof *mesh->vertices);
    copy->triangles = error_calloc(error, mesh->triangle_count + extra, sizeof *mesh->triangles);
    if (!copy->vertices || !copy->triangles)
        return false;
    memcpy(copy->vertices, mesh->vertices, (size_t)mesh->vertex_count * sizeof *mesh->vertices);
    memcpy(copy->triangles, mesh->triangles,
           (size_t)mesh->triangle_count * sizeof *mesh->triangles);
    return true;
}

void mesh_free(Mesh *mesh) {
    free(mesh->vertices);
    free(mesh->triangles);
    *mesh = (Mesh){0};
}

void mesh_bounds(const Mesh *mesh, double low[3], double high[3]) {
    Bounds box = NO_BOUNDS;
    for (int64_t t = 0; t < mesh->triangle_count; t++)
        for (int c = 0; c < 3; c++) {
            const Vector3 corner = vector3_of(mesh->vertices[mesh->triangles[t][c]]);
            box = bounds_with(box, &corner, 1, 0);
        }
    for (int a = 0; a < 3; a++) {
        low[a] = box.low.x[a];
        high[a] = box.high.x[a];
    }
}

void mesh_place(Mesh *mesh, const double center[3], double fit) {
    double low[3], high[3];
    mesh_bounds(mesh, low, high);
    const Vector3 side = minus(vector3_of(high), vector3_of(low));
    const double longest = side.x[longest_axis(side)];
    const bool scales = !isnan(fit) && longest > 0;
    for (int a = 0; a < 3; a++) {
        const double from = low[a] + side.x[a] / 2, to = isnan(center[a]) ? from : center[a];
        for (int64_t v = 0; (scales || to != from) && v < mesh->vertex_count; v++) {
            const double offset = mesh->vertices[v][a] - from;
            mesh->vertices[v][a] = to + (scales ? offset / longest * fit : offset);
        }
    }
}

double mesh_thickness(const Mesh *mesh) {
    double volume = 0, area = 0; /* six and two times them */
    for (int64_t n = 0; n < mesh->triangle_count; n++) {
        const Vector3 a = vector3_of(mesh->vertices[mesh->triangles[n][0]]),
                      normal = cross(minus(vector3_of(mesh->vertices[mesh->triangles[n][1]]), a),
                                     minus(vector3_of(mesh->vertices[mesh->triangles[n][2]]), a));
        volume += dot(minus(a, vector3_of(mesh->vertices[0])), normal);
        area += length(normal);
    }
    return area > 0 ? 4 * fabs(volume) / (3 * area) : 0;
}
