#include "physics/mesh/prism.h"

#include <math.h>
#include <string.h>

#include "physics/mesh/triangulation.h"

/* Twice the signed area of a triangle in x and y. */
static double turn(const double *a, const double *b, const double *c) {
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

static bool is_same(const double *a, const double *b) {
    return a[0] == b[0] && a[1] == b[1];
}

/* Puts the distinct corners into the first vertices, anticlockwise, and returns their number. */
static int set_corners(Mesh *mesh, Outline o) {
    double area = 0;
    for (int n = 2; n < o.count; n++)
        area += turn(o.points[0], o.points[n - 1], o.points[n]);
    int count = 0;
    for (int n = 0; n < o.count && area != 0; n++) {
        const double *point = o.points[area > 0 ? n : o.count - 1 - n];
        if (count == 0 || !is_same(point, mesh->vertices[count - 1]))
            memcpy(mesh->vertices[count++], point, sizeof(double[2]));
    }
    return count - (count > 1 && is_same(mesh->vertices[0], mesh->vertices[count - 1]));
}

/* Returns the first corner of an edge that crosses another, or NULL. */
static const double *find_crossing(const Mesh *mesh, int count) {
    for (int i = 0; i < count; i++)
        for (int j = i + 2; j < count; j++) {
            const double *a = mesh->vertices[i], *b = mesh->vertices[i + 1], *c = mesh->vertices[j],
                         *d = mesh->vertices[(j + 1) % count];
            if (turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0)
                return a;
        }
    return NULL;
}

static void add_triangle(Mesh *mesh, int a, int b, int c) {
    memcpy(mesh->triangles[mesh->triangle_count++], (int32_t[]){a, b, c}, sizeof(int32_t[3]));
}

/* The top has the first `count` vertices, and the bottom the rest. */
static void add_faces(Mesh *mesh, int count) {
    for (int n = 2; n < count; n++)
        add_triangle(mesh, 0, n - 1, n);
    polygon_triangulate(mesh, 0, count);
    for (int n = 0; n < count - 2; n++) {
        const int32_t *top = mesh->triangles[n];
        add_triangle(mesh, top[0] + count, top[2] + count, top[1] + count);
    }
    for (int n = 0; n < count; n++) {
        const int next = (n + 1) % count;
        add_triangle(mesh, n, n + count, next + count);
        add_triangle(mesh, n, next + count, next);
    }
}

bool mesh_of_prism(Mesh *mesh, Outline outline, double low, double high, WispError *error) {
    if (outline.count > OUTLINE_MAX_POINTS)
        return error_set(error, WISP_BAD_INPUT, "a polygon may have at most %d points",
                         OUTLINE_MAX_POINTS);
    *mesh = (Mesh){
        .vertices = error_calloc(error, 2 * (int64_t)outline.count, sizeof *mesh->vertices),
        .triangles = error_calloc(error, 4 * (int64_t)outline.count, sizeof *mesh->triangles)};
    if (!mesh->vertices || !mesh->triangles)
        return false;
    const int count = set_corners(mesh, outline);
    const double *crossing = find_crossing(mesh, count);
    if (crossing)
        return error_set(error, WISP_BAD_INPUT,
                         "this polygon crosses itself near (%.6g, %.6g); its points must go once "
                         "round it",
                         crossing[0], crossing[1]);
    if (count < 3)
        return error_set(error, WISP_BAD_INPUT,
                         "this polygon has no area; its points must go once round it");
    for (int n = 0; n < count; n++) {
        memcpy(mesh->vertices[count + n], mesh->vertices[n], sizeof *mesh->vertices);
        mesh->vertices[n][2] = high;
        mesh->vertices[count + n][2] = low;
    }
    mesh->vertex_count = 2 * (int64_t)count;
    add_faces(mesh, count);
    return true;
}
