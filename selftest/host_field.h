/* A copy of a field on the host, ghosts and all, indexed as the field is. */
#ifndef WISP_SELFTEST_HOST_FIELD_H
#define WISP_SELFTEST_HOST_FIELD_H

#include "engine/field.h"
#include "selftest/trial.h"

#define FOR_POINTS(at, box)                                                                   \
    for (Point at = point_of((box).low[0], (box).low[1], (box).low[2]); at.k < (box).high[2]; \
         at = next_point(at, box))

static inline Point next_point(Point at, Box box) {
    if (at.i + 1 < box.high[0])
        return point_moved(at, 0, 1);
    return at.j + 1 < box.high[1] ? point_of(box.low[0], at.j + 1, at.k)
                                  : point_of(box.low[0], box.low[1], at.k + 1);
}

static inline int64_t first_cell_of(const Grid *g, View field) {
    return (field.address - field_array(g, field).view.address) / (int64_t)sizeof(Real);
}

static inline Real *trial_get_field(Trial *t, const Grid *g, View field) {
    return (Real *)trial_download(t, field_array(g, field)) + first_cell_of(g, field);
}

/* Takes back what trial_get_field gave. */
static inline void trial_put_field(Trial *t, const Grid *g, View field, const Real *values) {
    array_upload(t->e, field_array(g, field), values - first_cell_of(g, field));
}

#endif
