#include "physics/mesh/distance.h"

#include <stdlib.h>

#include "physics/mesh/nearest_point.h"
#include "physics/mesh/solid_parts.h"
#include "physics/mesh/union_surface.h"

/* Lengths are in normalised coordinates, where the mesh is centred at 0 with a longest side of
 * 1. */
struct DistanceQuery {
    Lattice lattice;
    Vector3 origin;
    double spacing;
    double band;          /* in spacings */
    double search_radius; /* covers the band, and any surface between two nodes */
    double tolerance;     /* a node this near the surface is on it */
    Parts parts;
    int *weights;
    Bvh surface;
};

static bool check_mesh(const Mesh *mesh, WispError *error) {
    if (mesh->triangle_count < 1 || mesh->triangle_count > MESH_MAX_TRIANGLES ||
        mesh->vertex_count > 3 * MESH_MAX_TRIANGLES)
        return error_set(error, WISP_BAD_INPUT, "a mesh needs from 1 to %d triangles",
                         MESH_MAX_TRIANGLES);
    for (int64_t t = 0; t < mesh->triangle_count; t++)
        for (int c = 0; c < 3; c++) {
            const int32_t v = mesh->triangles[t][c];
            if (v < 0 || v >= mesh->vertex_count ||
                !isfinite(dot(vector3_of(mesh->vertices[v]), TIE_BREAKER)))
                return error_set(error, WISP_BAD_INPUT,
                                 "triangle %lld of the mesh has a vertex that is missing or not "
                                 "finite",
                                 (long long)t + 1);
        }
    return true;
}

static bool normalize_lattice(DistanceQuery *f, const Mesh *mesh, const Lattice *lattice,
                              WispError *error) {
    Bounds box;
    mesh_bounds(mesh, box.low.x, box.high.x);
    const Vector3 side = minus(box.high, box.low);
    const double size = side.x[longest_axis(side)];
    f->origin = times(1 / size, minus(vector3_of(lattice->origin), along(box.low, 0.5, side)));
    f->spacing = lattice->spacing / size;
    f->search_radius = (greater(f->band, 1) + 0.01) * f->spacing;
    f->tolerance = lesser(CONTACT_TOLERANCE / 5, 1e-4 * f->spacing);
    if (!(f->band > 0 && f->band < 1e9 && lattice->spacing > 0))
        return error_set(error, WISP_BAD_INPUT, "a lattice needs a positive spacing and band");
    if (!(f->spacing > 1e-9 && f->spacing < 1e9 && isfinite(length(f->origin))))
        return error_set(
            error, WISP_BAD_INPUT,
            "the mesh is out of all scale with the grid; give it a 'center' and a 'fit'");
    return true;
}

static Vector3 node_at(const DistanceQuery *f, int i, int j, int k) {
    return along(f->origin, f->spacing, (Vector3){{i, j, k}});
}

static bool find_surface(DistanceQuery *f, const Mesh *mesh, const Lattice *lattice,
                         WispError *error) {
    int n[3];
    for (int axis = 0; axis < 3; axis++)
        n[axis] = lattice->before[axis] + lattice->n[axis] + lattice->after[axis];
    Mesh copy;
    bool ok = mesh_copy(&copy, mesh, 0, error);
    if (ok)
        mesh_place(&copy, (double[3]){0}, 1);
    ok = ok && parts_find(&f->parts, &copy, error);
    mesh_free(&copy);
    f->weights = ok ? parts_classify(&f->parts, error) : NULL;
    const Vector3 ends[2] = {f->origin, node_at(f, n[0] - 1, n[1] - 1, n[2] - 1)};
    const Bounds region = bounds_with(NO_BOUNDS, ends, 2, f->search_radius);
    return f->weights &&
           union_surface_build(&f->surface, &f->parts.bvh, f->weights, &region, error);
}

/* All points closer to p than the surface are on the same side as p. Testing one slightly off the
 * node avoids any buried face that the node lies on. */
static bool is_inside(const DistanceQuery *f, Vector3 p, double distance) {
    return bvh_winding_number(&f->parts.bvh, f->weights, along(p, distance / M_PI, TIE_BREAKER)) >
           0;
}

static DistanceSample sample_of(double distance, Vector3 normal) {
    return (DistanceSample){(float)distance,
                            {(float)normal.x[0], (float)normal.x[1], (float)normal.x[2]}};
}

void mesh_distance_row(const DistanceQuery *f, int j, int k, DistanceSample *row) {
    const int *before = f->lattice.before;
    double sign = 0; /* 0 if the surface may lie between this node and the previous one */
    for (int i = 0; i < f->lattice.n[0]; i++) {
        const Vector3 p = node_at(f, before[0] + i, before[1] + j, before[2] + k);
        const NearestPoint near = nearest_point(&f->surface, p, f->search_radius);
        const double distance = near.distance / f->spacing;
        if (sign == 0)
            sign = is_inside(f, p, near.distance) ? -1 : 1;
        if (near.distance <= f->tolerance)
            row[i] = sample_of(0, nearest_normal(&f->surface, p, 2 * f->tolerance));
        else if (near.distance <= f->band * f->spacing + ROUNDING)
            row[i] = sample_of(sign * distance, times(sign, unit(near.offset)));
        else
            row[i] = (DistanceSample){.distance = (float)(sign * f->band)};
        sign = distance > 1.005 ? sign : 0;
    }
}

DistanceQuery *mesh_distance_open(const Mesh *mesh, const Lattice *lattice, double band,
                                  WispError *error) {
    DistanceQuery *f = error_calloc(error, 1, sizeof *f);
    if (!f)
        return NULL;
    *f = (DistanceQuery){*lattice, .band = band};
    if (check_mesh(mesh, error) && normalize_lattice(f, mesh, lattice, error) &&
        find_surface(f, mesh, lattice, error))
        return f;
    mesh_distance_close(f);
    return NULL;
}

void mesh_distance_close(DistanceQuery *f) {
    if (!f)
        return;
    parts_free(&f->parts);
    bvh_free(&f->surface);
    free(f->weights);
    free(f);
}

bool mesh_distance(const Mesh *mesh, const Lattice *lattice, double band, DistanceSample *samples,
                   WispError *error) {
    const int *const n = lattice->n;
    DistanceQuery *f = mesh_distance_open(mesh, lattice, band, error);
    if (!f)
        return false;
    for (int k = 0; k < n[2]; k++)
        for (int j = 0; j < n[1]; j++)
            mesh_distance_row(f, j, k, samples + n[0] * (j + (int64_t)n[1] * k));
    mesh_distance_close(f);
    return true;
}
