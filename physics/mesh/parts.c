#include "physics/mesh/parts.h"

#include <stdlib.h>

#include "physics/mesh/hole_filling.h"
#include "physics/mesh/manifold.h"
#include "physics/mesh/shells.h"
#include "physics/mesh/weld.h"

/* The widest gap that is welded shut. It covers coordinates printed with six digits, with a
 * margin. */
#define SEAM 1e-5

/* Finds each shell's signed volume: positive for an outer shell, and negative for an inner one. */
static void measure_shells(const Mesh *mesh, const Shells *s, double *volumes) {
    for (int32_t t = 0; t < mesh->triangle_count; t++) {
        const Vector3 apex = corner_of(mesh, s->part[t], 0);
        const double cone = dot(minus(corner_of(mesh, t, 0), apex), triangle_area(mesh, t)) / 3;
        volumes[s->shell[2 * t]] += cone;
        volumes[s->shell[2 * t + 1]] -= cone;
    }
}

/* A part's outer shell and number, stored at the index of its lowest triangle. */
typedef struct {
    int32_t outer;  /* the shell with the greatest volume */
    int32_t number; /* 0 if its volume is negligible */
} Outline;

static int32_t outline_parts(const Mesh *mesh, const Shells *s, const double *volumes,
                             Outline *outlines) {
    for (int32_t side = 0; side < 2 * mesh->triangle_count; side++) {
        Outline *const o = &outlines[s->part[side / 2]];
        if (side == 2 * s->part[side / 2] || volumes[s->shell[side]] > volumes[o->outer])
            o->outer = s->shell[side];
    }
    int32_t count = 1;
    for (int32_t t = 0; t < mesh->triangle_count; t++)
        if (s->part[t] == t && volumes[outlines[t].outer] > ROUNDING)
            outlines[t].number = count++;
    return count;
}

/* Makes a Face from triangle t, flipped if `facing` is −1. Vertices from `first_hub` on are the
 * centres of caps. */
static Face face_of(const Mesh *mesh, int32_t t, int facing, int32_t first_hub) {
    const int32_t last = mesh->triangles[t][2];
    Face f = {
        {corner_of(mesh, t, facing < 0), corner_of(mesh, t, facing >= 0), corner_of(mesh, t, 2)},
        .hole = last < first_hub ? 0 : last - first_hub + 1};
    f.normal = unit(area_vector(f.corner[0], f.corner[1], f.corner[2]));
    return f;
}

/* A triangle bounds its part if just one of its sides is on the outer shell. The others are fins,
 * inner walls or sheets. */
static bool orient(Parts *parts, const Mesh *mesh, const Shells *s, int32_t first_hub,
                   WispError *error) {
    double *const volumes = error_calloc(error, 2 * mesh->triangle_count, sizeof *volumes);
    Outline *const outlines = error_calloc(error, mesh->triangle_count, sizeof *outlines);
    if (volumes && outlines) {
        measure_shells(mesh, s, volumes);
        parts->count = outline_parts(mesh, s, volumes, outlines);
        parts->hole_count = (int32_t)mesh->vertex_count - first_hub + 1;
        parts->list = error_calloc(error, parts->count, sizeof *parts->list);
    }
    bool ok = volumes && outlines && parts->list;
    for (int32_t t = 0; ok && t < mesh->triangle_count; t++) {
        const Outline o = outlines[s->part[t]];
        const int facing = (s->shell[2 * t] == o.outer) - (s->shell[2 * t + 1] == o.outer);
        Face f = face_of(mesh, t, facing, first_hub);
        f.part = facing ? o.number : 0;
        Part *const part = &parts->list[f.part];
        const double area = f.hole ? 0 : face_area(&f);
        *part = (Part){volumes[o.outer], part->area + area, part->outward + facing * area};
        ok = (f.hole && !f.part) || bvh_add(&parts->bvh, &f, error);
    }
    free(volumes);
    free(outlines);
    return ok;
}

bool parts_find(Parts *parts, Mesh *mesh, WispError *error) {
    *parts = (Parts){0};
    if (!mesh_weld(mesh, SEAM, error) || !mesh_resolve_nonmanifold_edges(mesh, error))
        return false;
    const int32_t first_hub = (int32_t)mesh->vertex_count;
    Shells shells = {0};
    const bool ok = mesh_fill_holes(mesh, error) && shells_find(&shells, mesh, error) &&
                    orient(parts, mesh, &shells, first_hub, error);
    shells_free(&shells);
    if (ok && parts->bvh.count == 0)
        return error_set(error, WISP_BAD_INPUT, "none of the mesh's triangles has any area");
    return ok && bvh_build(&parts->bvh, error);
}

void parts_free(Parts *parts) {
    bvh_free(&parts->bvh);
    free(parts->list);
}
