#include "physics/mesh/hole_filling.h"

#include <stdlib.h>
#include <string.h>

#include "physics/mesh/shells.h"

/* A walk along directed boundary edges, so that each cap is oriented consistently with the
 * surface. */
typedef struct {
    Mesh *mesh;
    const Shells *shells;
    int32_t *first, *next; /* linked lists of the edges that start at each vertex, ended by −1 */
    bool *taken;           /* for each boundary edge */
    int32_t *path;
    int32_t *place; /* each vertex's position in the path, from 1; 0 if it is not on it */
} Walk;

static int32_t start_of(const Edge *rim) {
    return rim->rises ? rim->low : rim->high;
}

static int32_t part_of(const Walk *w, const Edge *rim) {
    return w->shells->part[rim->triangle];
}

/* Consumes a boundary edge of this part that starts at `vertex`. Returns its other end, or −1. */
static int32_t step_from(Walk *w, int32_t vertex, int32_t part) {
    for (int32_t *link = &w->first[vertex]; *link >= 0; link = &w->next[*link]) {
        const Edge *const rim = &w->shells->boundary_edges[*link];
        if (part_of(w, rim) == part) {
            w->taken[*link] = true;
            *link = w->next[*link];
            return rim->rises ? rim->high : rim->low;
        }
    }
    return -1;
}

static void add_fan(Mesh *mesh, const int32_t *loop, int32_t count) {
    const int32_t hub = (int32_t)mesh->vertex_count++;
    Vector3 middle = {{0}};
    for (int32_t i = 0; i < count; i++) {
        middle = between(middle, vector3_of(mesh->vertices[loop[i]]), 1.0 / (i + 1));
        const int32_t triangle[3] = {loop[i], loop[(i + 1) % count], hub};
        memcpy(mesh->triangles[mesh->triangle_count++], triangle, sizeof triangle);
    }
    memcpy(mesh->vertices[hub], middle.x, sizeof middle.x);
}

/* Caps a loop whenever the path meets itself, so that holes that share a vertex get separate
 * caps. */
static void walk_from(Walk *w, int32_t start, int32_t part) {
    w->path[0] = start;
    for (int32_t steps = w->place[start] = 1; steps > 0;) {
        const int32_t to = step_from(w, w->path[steps - 1], part);
        if (to >= 0 && !w->place[to]) {
            w->path[steps++] = to;
            w->place[to] = steps;
            continue;
        }
        const int32_t kept = to < 0 ? steps - 1 : w->place[to];
        if (to >= 0)
            add_fan(w->mesh, w->path + kept - 1, steps - kept + 1);
        while (steps > kept)
            w->place[w->path[--steps]] = 0;
    }
}

static bool cap_loops(Mesh *mesh, const Shells *shells, WispError *error) {
    const int32_t boundary_edges = shells->boundary_count;
    Walk w = {mesh,
              shells,
              .first = error_calloc(error, mesh->vertex_count, sizeof *w.first),
              .next = error_calloc(error, boundary_edges, sizeof *w.next),
              .taken = error_calloc(error, boundary_edges, sizeof *w.taken),
              .path = error_calloc(error, boundary_edges + 1, sizeof *w.path),
              .place = error_calloc(error, mesh->vertex_count, sizeof *w.place)};
    const bool ok = w.first && w.next && w.taken && w.path && w.place;
    if (ok)
        memset(w.first, -1, (size_t)mesh->vertex_count * sizeof *w.first);
    for (int32_t e = 0; ok && e < boundary_edges; e++) {
        w.next[e] = w.first[start_of(&shells->boundary_edges[e])];
        w.first[start_of(&shells->boundary_edges[e])] = e;
    }
    for (int32_t e = 0; ok && e < boundary_edges; e++)
        if (!w.taken[e])
            walk_from(&w, start_of(&shells->boundary_edges[e]),
                      part_of(&w, &shells->boundary_edges[e]));
    free(w.first);
    free(w.next);
    free(w.taken);
    free(w.path);
    free(w.place);
    return ok;
}

bool mesh_fill_holes(Mesh *mesh, WispError *error) {
    Shells shells;
    Mesh enlarged = {0};
    const bool ok = shells_find(&shells, mesh, error) &&
                    mesh_copy(&enlarged, mesh, shells.boundary_count, error) &&
                    cap_loops(&enlarged, &shells, error);
    shells_free(&shells);
    mesh_free(mesh);
    *mesh = enlarged;
    return ok;
}
