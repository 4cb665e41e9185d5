/* Saves or restores a simulation's state. Each part lists its state in one function, which serves
 * both directions.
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
} Serializer;

/* Whether values have just been restored, so that derived state must be updated. */
static inline bool serializer_has_restored(const Serializer *s) {
    return s->archive->restores && !s->failed && engine_ok(s->e);
}

/* Whether an item is there to be restored. */
bool serializer_finds(const Serializer *s, const char *name);
/* The same, and true when saving. It guards an item that older checkpoints lack. */
static inline bool serializer_has(const Serializer *s, const char *name) {
    return !s->archive->restores || serializer_finds(s, name);
}

ShortText serializer_path(const char *group, const char *name); /* "group/name" */
ShortText serializer_path_along(const char *group, int axis);   /* "group/x" */

/* On the host. */
void serialize_doubles(Serializer *s, const char *name, double *values, int count);
void serialize_count(Serializer *s, const char *name, int64_t *value);
void serialize_int(Serializer *s, const char *name, int *value);
void serialize_flag(Serializer *s, const char *name, bool *value);

void serialize_cell_box(Serializer *s, const char *name, const Grid *g, Box *cells);

/* On the engine, a bounded piece at a time, which is gathered from the ranks. */
void serialize_array(Serializer *s, const char *name, const Grid *line, Array reals);
void serialize_field(Serializer *s, const char *name, const Grid *g,
                     View field); /* with its ghosts */
void serialize_velocity(Serializer *s, const char *group, const Grid *g, Velocity u);

/* An array with an element of one or more Reals for each cell, and no ghosts or padding. */
void serialize_cells(Serializer *s, const char *name, const Grid *g, Array cells);

#endif
