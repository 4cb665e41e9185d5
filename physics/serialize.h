/* A visit to a simulation's state, which either saves or restores it. Each part lists its state
 * once, for both.
 *
 * The names and shapes are the format of docs/checkpoints.md, which every later release must read.
 * They follow the grid's indices, and never the way that memory is laid out. */
#ifndef WISP_PHYSICS_SERIALIZE_H
#define WISP_PHYSICS_SERIALIZE_H

#include "base/archive.h"
#include "base/text.h"
#include "engine/field.h"
#include "physics/staggered.h"

typedef struct {
    Engine *e;
    const Archive *archive;
    bool failed; /* in the archive */
} Visit;

/* Whether values have just been restored, so that what follows from them is due. */
static inline bool visit_restores(const Visit *v) {
    return v->archive->restores && !v->failed && engine_ok(v->e);
}

/* Whether an item is there to be restored. */
static inline bool visit_finds(const Visit *v, const char *name) {
    return visit_restores(v) && v->archive->holds(v->archive->self, name);
}

Phrase visit_name(const char *group, const char *name); /* "group/name" */
Phrase visit_name_along(const char *group, int axis);   /* "group/x" */

/* On the host. */
void visit_doubles(Visit *v, const char *name, double *values, int count);
void visit_count(Visit *v, const char *name, int64_t *value);
void visit_int(Visit *v, const char *name, int *value);
void visit_flag(Visit *v, const char *name, bool *value);

/* On the engine, a bounded piece at a time. */
void visit_array(Visit *v, const char *name, Array reals);
void visit_field(Visit *v, const char *name, const Grid *g, View field); /* with its ghosts */
void visit_velocity(Visit *v, const char *group, const Grid *g, Velocity u);

/* An array with an element of one or more Reals for each cell, and no ghosts or padding. */
void visit_cells(Visit *v, const char *name, const Grid *g, Array cells);

#endif
