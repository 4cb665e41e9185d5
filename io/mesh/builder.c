#include "io/mesh/builder.h"

#include <stdlib.h>
#include <string.h>

#include "physics/mesh/triangle.h"
#include "physics/mesh/triangulation.h"

/* A face of more than three corners, which stays a fan until all the vertices are known. */
typedef struct {
    int64_t line;
    int32_t first_triangle, corners;
} Polygon;

typedef struct {
    int64_t line;
    int32_t vertex;
} Undefined;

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

static bool is_finite_point(const double x[3]) {
    return isfinite(x[0]) && isfinite(x[1]) && isfinite(x[2]);
}

bool draft_vertex(MeshDraft *d, const double x[3]) {
    if (draft_vertex_count(d) == MESH_MOST_VERTICES)
        return reader_fail(d->r, "more than %d vertices; simplify the mesh", MESH_MOST_VERTICES);
    const Undefined place = {d->r->line, draft_vertex_count(d)};
    return (is_finite_point(x) || append(d, &d->undefined, &place, sizeof place)) &&
           append(d, &d->vertices, x, sizeof(double[3]));
}

/* As C libraries print them, old Windows ones too: nan, -nan(ind), inf, 1.#INF and -1.#IND. */
static bool spells_no_number(const char *word) {
    word += *word == '-' || *word == '+';
    return text_is_word(word, strnlen(word, 3), "nan") ||
           text_is_word(word, strnlen(word, 3), "inf") || strncmp(word, "1.#", 3) == 0;
}

bool draft_text_coordinate(MeshDraft *d, const char **text, const char *what, double *x) {
    if (!spells_no_number(*text))
        return reader_number(d->r, text, what, x);
    *x = (double)NAN;
    *text = skip_blanks(*text + strcspn(*text, BLANKS));
    return true;
}

bool draft_text_vertex(MeshDraft *d, const char **text) {
    double x[3];
    return draft_text_coordinate(d, text, "x", &x[0]) &&
           draft_text_coordinate(d, text, "y", &x[1]) &&
           draft_text_coordinate(d, text, "z", &x[2]) && draft_vertex(d, x);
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

/* Refuses those that a face uses, and moves the rest to the origin. */
static void check_undefined(MeshDraft *d, Mesh *mesh) {
    const Undefined *place = d->undefined.data;
    const size_t count = d->undefined.size / sizeof *place;
    for (int64_t c = 0; count > 0 && reader_ok(d->r) && c < 3 * mesh->triangle_count; c++) {
        const int32_t vertex = mesh->triangles[c / 3][c % 3];
        if (is_finite_point(mesh->vertices[vertex]))
            continue;
        while (place->vertex != vertex)
            place++;
        d->r->line = place->line;
        reader_fail(d->r, "vertex %d is not finite, and a face uses it", vertex + 1);
    }
    for (size_t k = 0; reader_ok(d->r) && k < count; k++)
        memset(mesh->vertices[place[k].vertex], 0, sizeof *mesh->vertices);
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
        const Vector3 area = triangle_area(mesh, t);
        if (area.x[longest_axis(area)] != 0)
            return true;
    }
    return false;
}

void draft_finish(MeshDraft *d, Mesh *mesh) {
    *mesh = (Mesh){draft_vertex_count(d), triangle_count(d), d->vertices.data, d->triangles.data};
    check_undefined(d, mesh);
    recut_polygons(d, mesh);
    free(d->undefined.data);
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
