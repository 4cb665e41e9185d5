#include "physics/mesh/solid_parts.h"

#include <stdlib.h>
#include <string.h>

/* The largest area of holes in a solid, relative to its remaining surface. A cube with no lid has
 * 1/5, and a hemisphere 1/2. */
#define MAX_MISSING_FRACTION 0.25

typedef struct {
    int32_t part, edges, buried_edges;
    double area, perimeter, steep_length;
} Hole;

/* Totals over those holes of a part that are not buried in a solid. */
typedef struct {
    int32_t mouths;
    double area;
} Openings;

typedef struct {
    Parts *parts;
    Hole *holes;
    Openings *openings;
    int *weights, *facings;
    int *alone; /* scratch weights that select one part; all 0 between uses */
} Classifier;

/* Returns whether the wall meets this cap at an angle of over 30°. Around a hole left by damage,
 * the surface continues nearly in the cap's plane. */
static bool is_steep(Classifier *v, const Face *cap) {
    const Vector3 edge = minus(cap->corner[1], cap->corner[0]);
    const Vector3 down = along(cross(edge, cap->normal), -length(edge) / sqrt(3), cap->normal);
    const Vector3 probe = along(along(cap->corner[0], 0.5, edge), 0.01, down);
    v->alone[cap->part] = 1;
    const int winding = bvh_winding_number(&v->parts->bvh, v->alone, probe);
    v->alone[cap->part] = 0;
    return winding <= 0;
}

static void measure_holes(Classifier *v) {
    const Bvh *const bvh = &v->parts->bvh;
    memset(v->holes, 0, (size_t)v->parts->hole_count * sizeof *v->holes);
    for (const Face *f = bvh->list; f < bvh->list + bvh->count; f++) {
        if (!f->hole || v->weights[f->part])
            continue;
        const Vector3 rim = between(between(f->corner[0], f->corner[1], 0.5), f->corner[2], 0.01);
        Hole *const h = &v->holes[f->hole];
        h->part = f->part;
        h->edges++;
        h->steep_length += is_steep(v, f) ? length(face_edge(f, 0)) : 0;
        h->buried_edges +=
            bvh_winding_number(bvh, v->weights, along(rim, CONTACT_TOLERANCE, f->normal)) > 0;
        h->area += face_area(f);
        h->perimeter += length(minus(f->corner[1], f->corner[0]));
    }
}

/* Returns whether a hole is the mouth of a tube. For a tube of any cross-section and length, the
 * hole's area / perimeter equals the tube's volume / wall area. The ratio is smaller for a nozzle,
 * and far smaller for a pinhole. */
static bool is_mouth(const Hole *h, const Part *part) {
    return 4 * h->steep_length > 3 * h->perimeter &&
           3 * h->area / h->perimeter > part->volume / part->area;
}

/* Marks as solid each part that has small holes and is not a tube. A hole in or on another solid
 * does not count, since that is how a limb is attached to a body. Returns whether it found any. */
static bool find_solids(Classifier *v) {
    measure_holes(v);
    memset(v->openings, 0, (size_t)v->parts->count * sizeof *v->openings);
    for (const Hole *h = v->holes; h < v->holes + v->parts->hole_count; h++)
        if (4 * h->buried_edges < 3 * h->edges) {
            Openings *const o = &v->openings[h->part];
            o->mouths += is_mouth(h, &v->parts->list[h->part]);
            o->area += h->area;
        }
    bool found = false;
    for (int32_t p = 1; p < v->parts->count; p++) {
        const Openings o = v->openings[p];
        if (!v->weights[p] && o.mouths < 2 &&
            o.area <= MAX_MISSING_FRACTION * v->parts->list[p].area) {
            v->weights[p] = 1;
            found = true;
        }
    }
    return found;
}

/* A part is a cavity if it lies wholly within solids whose orientation in the input is opposite to
 * its own. */
static void find_cavities(Classifier *v) {
    const Bvh *const bvh = &v->parts->bvh;
    for (int32_t p = 1; p < v->parts->count; p++) {
        v->facings[p] = v->parts->list[p].outward < 0 ? -v->weights[p] : v->weights[p];
        v->weights[p] = -v->weights[p];
    }
    for (const Face *f = bvh->list; f < bvh->list + bvh->count; f++) {
        if (v->weights[f->part] >= 0)
            continue;
        const int own = v->facings[f->part];
        v->facings[f->part] = 0;
        if (own * bvh_winding_number(bvh, v->facings,
                                     along(face_centroid(f), CONTACT_TOLERANCE, f->normal)) >=
            0)
            v->weights[f->part] = 1;
        v->facings[f->part] = own;
    }
}

static bool uncap_sheets(Bvh *bvh, const int *weights, WispError *error) {
    const int32_t count = bvh->count;
    bvh->count = 0;
    for (int32_t i = 0; i < count; i++)
        if (!bvh->list[i].hole || weights[bvh->list[i].part])
            bvh->list[bvh->count++] = bvh->list[i];
    return bvh->count == count || bvh_build(bvh, error);
}

int *parts_classify(Parts *parts, WispError *error) {
    Classifier v = {parts,
                    .holes = error_calloc(error, parts->hole_count, sizeof *v.holes),
                    .openings = error_calloc(error, parts->count, sizeof *v.openings),
                    .weights = error_calloc(error, parts->count, sizeof *v.weights),
                    .facings = error_calloc(error, parts->count, sizeof *v.facings),
                    .alone = error_calloc(error, parts->count, sizeof *v.alone)};
    const bool ok = v.holes && v.openings && v.weights && v.facings && v.alone;
    if (ok && find_solids(&v)) {
        find_cavities(&v);
        while (find_solids(&v))
            continue;
    }
    free(v.holes);
    free(v.openings);
    free(v.facings);
    free(v.alone);
    if (ok && uncap_sheets(&parts->bvh, v.weights, error))
        return v.weights;
    free(v.weights);
    return NULL;
}
