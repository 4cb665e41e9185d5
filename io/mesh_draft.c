#include "io/mesh_draft.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/polygon.h"
#include "geometry/triangle.h"

/* A face of more than three corners, which stays a fan until all the vertices are known. */
typedef struct {
    int64_t line;
    int32_t first_triangle, corners;
} Polygon;

static bool append(MeshDraft *d, Buffer *buffer, const void *item, size_t size) {
    void *const room = reader_extend(d->r, buffer, size);
    if (room)
        memcpy(room, item, size);
    return room != NULL;
}

static int32_t triangle_count(const MeshDraft *d) {
    return (int32_t)(d->triangles.size / sizeof(int32_t[3]));
}

int32_t draft_vertex_count(const MeshDraft *d) {
    return (int32_t)(d->vertices.size / sizeof(double[3]));
}

bool draft_vertex(MeshDraft *d, const double x[3]) {
    if (draft_vertex_count(d) == MESH_MOST_VERTICES)
        return reader_fail(d->r, "more than %d vertices; simplify the mesh", MESH_MOST_VERTICES);
    return append(d, &d->vertices, x, sizeof(double[3]));
}

bool draft_text_vertex(MeshDraft *d, const char **text) {
    double x[3];
    return reader_number(d->r, text, "x", &x[0]) && reader_number(d->r, text, "y", &x[1]) &&
           reader_number(d->r, text, "z", &x[2]) && draft_vertex(d, x);
}

bool draft_corner(MeshDraft *d, int32_t vertex) {
    const int32_t triangle[3] = {d->first, d->last, vertex};
    d->first = d->corners++ ? d->first : vertex;
    d->last = vertex;
    if (d->corners < 3)
        return true;
    if (triangle_count(d) == MESH_MOST_TRIANGLES)
        return reader_fail(d->r, "more than %d triangles; simplify the mesh", MESH_MOST_TRIANGLES);
    return append(d, &d->triangles, triangle, sizeof triangle);
}

bool draft_end_face(MeshDraft *d) {
    const Polygon polygon = {d->r->line, triangle_count(d) - (d->corners - 2), d->corners};
    d->corners = 0;
    if (polygon.corners < 3)
        return reader_fail(d->r, "a face needs 3 corners, and this one has %d", polygon.corners);
    return polygon.corners == 3 || append(d, &d->polygons, &polygon, sizeof polygon);
}

static void recut_polygons(MeshDraft *d, Mesh *mesh) {
    const Polygon *const polygons = d->polygons.data;
    bool noted = false;
    for (size_t i = 0; reader_ok(d->r) && i < d->polygons.size / sizeof *polygons; i++) {
        const Polygon p = polygons[i];
        const PolygonResult result = polygon_recut(mesh, p.first_triangle, p.corners);
        d->r->line = p.line;
        if (result == POLYGON_TOO_LARGE)
            reader_fail(d->r, "a concave face has %d corners, and the most is %d; export triangles",
                        p.corners, POLYGON_MOST_CONCAVE);
        if (result == POLYGON_TANGLED && !noted)
            reader_note(d->r, "a face crosses itself, so its triangles may reach outside it");
        noted |= result == POLYGON_TANGLED;
    }
}

static bool has_area(const Mesh *mesh) {
    for (int64_t t = 0; t < mesh->triangle_count; t++) {
        const Point area = triangle_area(mesh, t);
        if (area.x[longest_axis(area)] != 0)
            return true;
    }
    return false;
}

void draft_finish(MeshDraft *d, Mesh *mesh) {
    *mesh = (Mesh){draft_vertex_count(d), triangle_count(d), d->vertices.data, d->triangles.data};
    recut_polygons(d, mesh);
    free(d->polygons.data);
    d->r->line = 0;
    if (mesh->triangle_count == 0)
        reader_fail(d->r, "it holds no triangles%s",
                    mesh->vertex_count ? ", only points; export it with its faces" : "");
    if (reader_ok(d->r) && !has_area(mesh))
        reader_fail(d->r, "none of its triangles has any area");
    if (!reader_ok(d->r))
        mesh_free(mesh);
}
