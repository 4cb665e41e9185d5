#include "physics/mesh/union_surface.h"

#include <stdlib.h>

/* Clipping adds at most one corner to a convex piece. A piece with over MAX_CORNERS / 2 is split
 * first. */
enum { MAX_CORNERS = 16, MAX_PENDING = 4096, CUTS_PER_FACE = 64, EXTRA_CUTS = 1 << 20 };

/* A convex piece of a face. */
typedef struct {
    int count;
    Vector3 corner[MAX_CORNERS];
} Piece;

typedef struct {
    const Bvh *bvh;
    const int *weights;
    const Face *face; /* the face being cut */
    Piece piece;      /* its current piece */
    Piece *pending;
    int64_t cuts_left;
} Cutter;

static Piece piece_of(const Face *f) {
    return (Piece){3, {f->corner[0], f->corner[1], f->corner[2]}};
}

/* Sutherland–Hodgman clipping: keeps what lies at least `margin` above the plane through `base`. */
static Piece clip(const Piece *p, Vector3 base, Vector3 normal, double margin) {
    Piece kept;
    kept.count = 0;
    for (int i = 0; i < p->count && kept.count + 2 <= MAX_CORNERS; i++) {
        const Vector3 a = p->corner[i], b = p->corner[(i + 1) % p->count];
        const double from = dot(normal, minus(a, base)) - margin;
        const double to = dot(normal, minus(b, base)) - margin;
        if (from >= 0)
            kept.corner[kept.count++] = a;
        if (from * to < 0)
            kept.corner[kept.count++] = between(a, b, from / (from - to));
    }
    return kept;
}

/* Returns whether the corners reach more than `margin` both above and below the face's plane. */
static bool straddles(const Vector3 *corners, int count, const Face *f, double margin) {
    double low = HUGE_VAL, high = -HUGE_VAL;
    for (int i = 0; i < count; i++) {
        low = lesser(low, face_plane_distance(f, corners[i]));
        high = greater(high, face_plane_distance(f, corners[i]));
    }
    return low < -margin && high > margin;
}

/* Returns whether a solid's face crosses or touches the current piece, away from the piece's
 * edges. */
static bool cuts(const Face *cutting_face, void *context) {
    const Cutter *const c = context;
    const Piece *const p = &c->piece;
    if (!c->weights[cutting_face->part] ||
        !straddles(p->corner, p->count, cutting_face, CONTACT_TOLERANCE) ||
        !straddles(cutting_face->corner, 3, c->face, -CONTACT_TOLERANCE))
        return false;
    const Vector3 up = c->face->normal;
    Piece contact = piece_of(cutting_face);
    contact = clip(&contact, p->corner[0], up, -CONTACT_TOLERANCE);
    contact = clip(&contact, p->corner[0], times(-1, up), -CONTACT_TOLERANCE);
    for (int i = 0; i < p->count && contact.count > 0; i++) {
        const Vector3 edge = minus(p->corner[(i + 1) % p->count], p->corner[i]);
        if (length(edge) > CONTACT_TOLERANCE)
            contact = clip(&contact, p->corner[i], unit(cross(up, edge)), CONTACT_TOLERANCE / 2);
    }
    return contact.count > 0;
}

/* Splits the current piece into `halves`. Returns false if it needs no splitting. */
static bool split(Cutter *c, Piece halves[2]) {
    const Piece *const p = &c->piece;
    if (p->count > MAX_CORNERS / 2) {
        halves[0] = *p;
        halves[0].count = p->count / 2 + 1;
        halves[1] = (Piece){1, {p->corner[0]}};
        for (int i = p->count / 2; i < p->count; i++)
            halves[1].corner[halves[1].count++] = p->corner[i];
        return true;
    }
    const Face *const cutting_face =
        bvh_find(c->bvh, (Hull){p->corner, p->count, CONTACT_TOLERANCE}, cuts, c);
    for (int h = 0; cutting_face && h < 2; h++)
        halves[h] = clip(p, cutting_face->corner[0], times(h ? -1 : 1, cutting_face->normal), 0);
    return cutting_face != NULL;
}

/* Keeps the current piece unless it is buried. Nothing crosses it, so testing one point on each
 * side is enough. */
static bool keep_if_exposed(const Cutter *c, Bvh *surface, WispError *error) {
    const Piece *const p = &c->piece;
    Vector3 middle = {{0}};
    for (int i = 0; i < p->count; i++)
        middle = between(middle, p->corner[i], 1.0 / (i + 1));
    const Vector3 up = c->face->normal;
    const bool above =
        bvh_winding_number(c->bvh, c->weights, along(middle, CONTACT_TOLERANCE, up)) > 0;
    const bool below =
        bvh_winding_number(c->bvh, c->weights, along(middle, -CONTACT_TOLERANCE, up)) > 0;
    if (above == below && (above || c->face->hole))
        return true;
    for (int i = 2; i < p->count; i++) {
        const Face f = {{p->corner[0], p->corner[i - !above], p->corner[i - above]},
                        times(above ? -1 : 1, up),
                        .part = above != below};
        if (face_area(&f) > ROUNDING / 100 && !bvh_add(surface, &f, error))
            return false;
    }
    return true;
}

static bool cut_face(Cutter *c, Bvh *surface, WispError *error) {
    c->pending[0] = piece_of(c->face);
    for (int count = 1; count > 0;) {
        if (count == MAX_PENDING || c->cuts_left < 0)
            return error_set(error, WISP_BAD_INPUT,
                             "the mesh crosses itself too often; unite its parts in a modeller");
        c->piece = c->pending[--count];
        if (split(c, c->pending + count)) {
            count += 2;
            c->cuts_left--;
        } else if (!keep_if_exposed(c, surface, error)) {
            return false;
        }
    }
    return true;
}

bool union_surface_build(Bvh *surface, const Bvh *bvh, const int *weights, const Bounds *region,
                         WispError *error) {
    Cutter c = {bvh, weights, .pending = error_calloc(error, MAX_PENDING, sizeof *c.pending),
                .cuts_left = (int64_t)CUTS_PER_FACE * bvh->count + EXTRA_CUTS};
    bool ok = c.pending != NULL;
    for (int32_t i = 0; ok && i < bvh->count; i++) {
        c.face = &bvh->list[i];
        const Bounds box = bounds_with(NO_BOUNDS, c.face->corner, 3, 0);
        if (bounds_overlap(&box, region) && face_area(c.face) > ROUNDING / 100)
            ok = cut_face(&c, surface, error);
    }
    free(c.pending);
    return ok && bvh_build(surface, error);
}
