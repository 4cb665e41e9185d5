#include "io/mesh/builder.h"

#include <stdlib.h>
#include <string.h>

#include "physics/mesh/triangle.h"
#include "physics/mesh/triangulation.h"

/* A face with more than three corners. It is stored as a triangle fan until all vertices are
 * known. */
typedef struct {
    int64_t line;
    int32_t first_triangle, corners;
} Polygon;

typedef struct {
    int64_t line;
    int32_t vertex;
} NonFinite;

static bool append(MeshBuilder *b, Buffer *buffer, const void *item, size_t size) {
    void *const room = reader_extend(b->r, buffer, size);
    if (room)
        memcpy(room, item, size);
    return room != NULL;
}

static int32_t triangle_count(const MeshBuilder *b) {
    return (int32_t)(b->triangles.size / sizeof(int32_t[3]));
}

int32_t builder_vertex_count(const MeshBuilder *b) {
    return (int32_t)(b->vertices.size / sizeof(double[3]));
}

static bool is_finite_point(const double x[3]) {
    return isfinite(x[0]) && isfinite(x[1]) && isfinite(x[2]);
}

bool builder_add_vertex(MeshBuilder *b, const double x[3]) {
    if (builder_vertex_count(b) == MESH_MAX_VERTICES)
        return reader_fail(b->r, "more than %d vertices; simplify the mesh", MESH_MAX_VERTICES);
    const NonFinite place = {b->r->line, builder_vertex_count(b)};
    return (is_finite_point(x) || append(b, &b->non_finite, &place, sizeof place)) &&
           append(b, &b->vertices, x, sizeof(double[3]));
}

/* Recognises what C libraries print, old Windows ones too: nan, -nan(ind), inf, 1.#INF and
 * -1.#IND. */
static bool is_nan_or_inf(const char *word) {
    word += *word == '-' || *word == '+';
    return text_is_word(word, strnlen(word, 3), "nan") ||
           text_is_word(word, strnlen(word, 3), "inf") || strncmp(word, "1.#", 3) == 0;
}

bool builder_parse_coordinate(MeshBuilder *b, const char **text, const char *what, double *x) {
    if (!is_nan_or_inf(*text))
        return reader_number(b->r, text, what, x);
    *x = (double)NAN;
    *text = skip_blanks(*text + strcspn(*text, BLANKS));
    return true;
}

bool builder_parse_vertex(MeshBuilder *b, const char **text) {
    double x[3];
    return builder_parse_coordinate(b, text, "x", &x[0]) &&
           builder_parse_coordinate(b, text, "y", &x[1]) &&
           builder_parse_coordinate(b, text, "z", &x[2]) && builder_add_vertex(b, x);
}

bool builder_add_corner(MeshBuilder *b, int32_t vertex) {
    const int32_t triangle[3] = {b->first, b->last, vertex};
    b->first = b->corners++ ? b->first : vertex;
    b->last = vertex;
    if (b->corners < 3)
        return true;
    if (triangle_count(b) == MESH_MAX_TRIANGLES)
        return reader_fail(b->r, "more than %d triangles; simplify the mesh", MESH_MAX_TRIANGLES);
    return append(b, &b->triangles, triangle, sizeof triangle);
}

bool builder_end_face(MeshBuilder *b) {
    const Polygon polygon = {b->r->line, triangle_count(b) - (b->corners - 2), b->corners};
    b->corners = 0;
    if (polygon.corners < 3)
        return reader_fail(b->r, "a face needs 3 corners, and this one has %d", polygon.corners);
    return polygon.corners == 3 || append(b, &b->polygons, &polygon, sizeof polygon);
}

/* Fails if a face uses a non-finite vertex, and moves the unused ones to the origin. */
static void check_non_finite(MeshBuilder *b, Mesh *mesh) {
    const NonFinite *place = b->non_finite.data;
    const size_t count = b->non_finite.size / sizeof *place;
    for (int64_t c = 0; count > 0 && reader_ok(b->r) && c < 3 * mesh->triangle_count; c++) {
        const int32_t vertex = mesh->triangles[c / 3][c % 3];
        if (is_finite_point(mesh->vertices[vertex]))
            continue;
        while (place->vertex != vertex)
            place++;
        b->r->line = place->line;
        reader_fail(b->r, "vertex %d is not finite, and a face uses it", vertex + 1);
    }
    for (size_t k = 0; reader_ok(b->r) && k < count; k++)
        memset(mesh->vertices[place[k].vertex], 0, sizeof *mesh->vertices);
}

static void triangulate_polygons(MeshBuilder *b, Mesh *mesh) {
    const Polygon *const polygons = b->polygons.data;
    bool noted = false;
    for (size_t i = 0; reader_ok(b->r) && i < b->polygons.size / sizeof *polygons; i++) {
        const Polygon p = polygons[i];
        const PolygonResult result = polygon_triangulate(mesh, p.first_triangle, p.corners);
        b->r->line = p.line;
        if (result == POLYGON_TOO_LARGE)
            reader_fail(b->r, "a concave face has %d corners, and the most is %d; export triangles",
                        p.corners, POLYGON_MAX_CONCAVE_CORNERS);
        if (result == POLYGON_SELF_INTERSECTING && !noted)
            reader_note(b->r, "a face crosses itself, so its triangles may reach outside it");
        noted |= result == POLYGON_SELF_INTERSECTING;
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

void builder_finish(MeshBuilder *b, Mesh *mesh) {
    *mesh = (Mesh){builder_vertex_count(b), triangle_count(b), b->vertices.data, b->triangles.data};
    check_non_finite(b, mesh);
    triangulate_polygons(b, mesh);
    free(b->non_finite.data);
    free(b->polygons.data);
    b->r->line = 0;
    if (mesh->triangle_count == 0)
        reader_fail(b->r, "it holds no triangles%s",
                    mesh->vertex_count ? ", only points; export it with its faces" : "");
    if (reader_ok(b->r) && !has_area(mesh))
        reader_fail(b->r, "none of its triangles has any area");
    if (!reader_ok(b->r))
        mesh_free(mesh);
}
