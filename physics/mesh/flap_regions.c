#include "physics/mesh/flap_regions.h"

#include <stdlib.h>

#include "physics/mesh/union_find.h"

/* There are two kinds of region. A patch is connected by manifold edges, and a facet by manifold
 * edges that are not creases. A flap hinged on the boundary of a hole belongs to the surrounding
 * patch, but is a facet of its own. */
enum { FACET, PATCH, KINDS };

/* The largest hinged flap, as a fraction of its patch's area. Half a side of a box has 1/12, and is
 * not a flap. */
#define MAX_HINGED_FRACTION 0.05

typedef struct {
    double area;
    double border; /* the length of its open and non-manifold edges */
    double hinge;  /* the length of the manifold edges that it shares with other regions */
    Vector3 hub;   /* the centre of a hole that it borders */
    double saving; /* how much the hole's fan from `hub` shrinks without this region */
    int uses;      /* its triangles at the current edge */
    bool is_open, is_flap;
} Region;

typedef struct {
    const Mesh *mesh;
    int32_t *sets[KINDS];
    Region *regions[KINDS]; /* each stored at the index of its lowest triangle */
} Regions;

static Region *region_of(const Regions *r, int kind, int32_t triangle) {
    return &r->regions[kind][union_find_root(r->sets[kind], triangle)];
}

/* Returns how much shorter the mesh's border becomes if the region is removed. */
static double gain(const Region *region) {
    return region->border - region->hinge;
}

/* A side of a box that is full of holes also has a long border, but removing it would open the box.
 * So a flap's hinge must be short compared with the size of its patch. */
static bool may_be_flap(const Regions *r, int kind, int32_t triangle) {
    const Region *const region = region_of(r, kind, triangle);
    const Region *const patch = region_of(r, PATCH, triangle);
    return patch->is_open && gain(region) > 0 && region->hinge < sqrt(patch->area) / 2;
}

static bool is_in_flap(const Regions *r, int32_t triangle) {
    return region_of(r, FACET, triangle)->is_flap || region_of(r, PATCH, triangle)->is_flap;
}

static void join_manifold_edge(const Regions *r, const Edge uses[2]) {
    union_find_merge(r->sets[PATCH], uses[0].triangle, uses[1].triangle);
    if (!edge_is_crease(r->mesh, uses))
        union_find_merge(r->sets[FACET], uses[0].triangle, uses[1].triangle);
}

static bool is_within(const Regions *r, int kind, const Edge *uses, int count) {
    return count == 2 &&
           region_of(r, kind, uses[0].triangle) == region_of(r, kind, uses[1].triangle);
}

static void measure_edge(const Regions *r, int kind, const Edge *uses, int count) {
    if (is_within(r, kind, uses, count))
        return;
    const double size = length(edge_vector(r->mesh, uses));
    for (int i = 0; i < count; i++) {
        Region *const region = region_of(r, kind, uses[i].triangle);
        *(count == 2 ? &region->hinge : &region->border) += size;
        region->is_open |= count == 1;
    }
}

static void measure_regions(const Regions *r, const Edge *edges, const Edge *end) {
    int count;
    for (const Edge *e = edges; e < end; e += count)
        if ((count = edges_count_uses(e, end)) == 2)
            join_manifold_edge(r, e);
    for (int kind = 0; kind < KINDS; kind++) {
        for (const Edge *e = edges; e < end; e += count)
            measure_edge(r, kind, e, count = edges_count_uses(e, end));
        for (int32_t t = 0; t < r->mesh->triangle_count; t++)
            region_of(r, kind, t)->area += length(triangle_area(r->mesh, t));
    }
}

/* Adds `step` to the use count of each region still attached to the edge. Returns the number of
 * attached triangles. */
static int count_uses(const Regions *r, const Edge *uses, int count, int step) {
    int attached = 0;
    for (const Edge *e = uses; e < uses + count; e++)
        if (!is_in_flap(r, e->triangle)) {
            attached++;
            for (int kind = 0; kind < KINDS; kind++)
                region_of(r, kind, e->triangle)->uses += step;
        }
    return attached;
}

/* Of the regions that end at the edge, the one that gains the most for its area, or NULL. */
static Region *likeliest_flap(const Regions *r, const Edge *uses, int count) {
    Region *best = NULL;
    const int attached = count_uses(r, uses, count, 1);
    for (const Edge *e = uses; attached > 2 && e < uses + count; e++)
        for (int kind = 0; kind < KINDS && !is_in_flap(r, e->triangle); kind++) {
            Region *const region = region_of(r, kind, e->triangle);
            if (region->uses == 1 && may_be_flap(r, kind, e->triangle) &&
                (!best || gain(region) * best->area > gain(best) * region->area))
                best = region;
        }
    count_uses(r, uses, count, -1);
    return best;
}

static void choose_branching_flaps(const Regions *r, const Edge *edges, const Edge *end) {
    int count;
    for (const Edge *e = edges; e < end; e += count) {
        count = edges_count_uses(e, end);
        for (Region *flap; count > 2 && (flap = likeliest_flap(r, e, count));)
            flap->is_flap = true;
    }
}

/* The centre of a connected set of boundary edges, stored at the index of its lowest vertex. */
typedef struct {
    Vector3 middle;
    int32_t edges;
} Rim;

static bool find_hubs(const Regions *r, const Edge *edges, const Edge *end, WispError *error) {
    int32_t *const sets = union_find_create(r->mesh->vertex_count, error);
    Rim *const boundary_edges = error_calloc(error, r->mesh->vertex_count, sizeof *boundary_edges);
    const bool ok = sets && boundary_edges;
    int count;
    for (const Edge *e = edges; ok && e < end; e += count)
        if ((count = edges_count_uses(e, end)) == 1)
            union_find_merge(sets, e->low, e->high);
    for (const Edge *e = edges; ok && e < end; e += count)
        if ((count = edges_count_uses(e, end)) == 1) {
            Rim *const rim = &boundary_edges[union_find_root(sets, e->low)];
            const Vector3 low = vector3_of(r->mesh->vertices[e->low]);
            rim->middle =
                between(rim->middle, along(low, 0.5, edge_vector(r->mesh, e)), 1.0 / ++rim->edges);
        }
    for (const Edge *e = edges; ok && e < end; e += count)
        if ((count = edges_count_uses(e, end)) == 1)
            region_of(r, FACET, e->triangle)->hub =
                boundary_edges[union_find_root(sets, e->low)].middle;
    free(sets);
    free(boundary_edges);
    return ok;
}

static void measure_saving(const Regions *r, const Edge *uses, int count) {
    if (is_within(r, FACET, uses, count))
        return;
    const Vector3 low = vector3_of(r->mesh->vertices[uses->low]);
    const Vector3 high = vector3_of(r->mesh->vertices[uses->high]);
    for (int i = 0; i < count; i++) {
        Region *const facet = region_of(r, FACET, uses[i].triangle);
        facet->saving += (count == 2 ? -1 : 1) * length(area_vector(facet->hub, low, high));
    }
}

/* Marks small facets that stand up from the boundary of a hole. The cap would stretch over such a
 * facet, and make the hole look like the mouth of a tube. A facet that leans over the hole makes
 * the cap smaller, and is kept. */
static void choose_hinged_flaps(const Regions *r, const Edge *edges, const Edge *end) {
    int count;
    for (const Edge *e = edges; e < end; e += count)
        measure_saving(r, e, count = edges_count_uses(e, end));
    for (int32_t t = 0; t < r->mesh->triangle_count; t++) {
        Region *const facet = region_of(r, FACET, t);
        facet->is_flap |= facet->is_open && may_be_flap(r, FACET, t) &&
                          facet->saving > facet->area / 4 &&
                          facet->area < MAX_HINGED_FRACTION * region_of(r, PATCH, t)->area;
    }
}

bool mark_flap_regions(const Mesh *mesh, Edge *edges, bool *is_flap, WispError *error) {
    Regions r = {.mesh = mesh};
    bool ok = true;
    for (int kind = 0; kind < KINDS; kind++) {
        r.sets[kind] = union_find_create(mesh->triangle_count, error);
        r.regions[kind] = error_calloc(error, mesh->triangle_count, sizeof(Region));
        ok = ok && r.sets[kind] && r.regions[kind];
    }
    const Edge *const end = edges + 3 * mesh->triangle_count;
    if (ok)
        measure_regions(&r, edges, end);
    ok = ok && find_hubs(&r, edges, end, error);
    if (ok) {
        choose_branching_flaps(&r, edges, end);
        choose_hinged_flaps(&r, edges, end);
        for (int32_t t = 0; t < mesh->triangle_count; t++)
            is_flap[t] = is_in_flap(&r, t);
    }
    for (int kind = 0; kind < KINDS; kind++) {
        free(r.sets[kind]);
        free(r.regions[kind]);
    }
    return ok;
}
